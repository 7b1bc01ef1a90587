// Reading the values of a trace file.
#pragma once
#include <fmt/core.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "model/spec/scenario.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

inline constexpr DiagnosticId<2> kFieldSpelling{"the field {0} must be spelt {1}", "字段 {0} 必须拼写为 {1}"};
inline constexpr DiagnosticId<1> kFieldMissing{"{0} is missing", "缺少 {0}"};
inline constexpr DiagnosticId<1> kNoneInScenario{"{0} names something of which the scenario has none",
                                                 "{0} 指向了场景里并不存在的东西"};
inline constexpr DiagnosticId<3> kFieldMustBe{"{0} must be {1}, not {2}", "{0} 必须是{1}，而不是 {2}"};
inline constexpr DiagnosticId<> kAnObject{"an object", "对象"};
inline constexpr DiagnosticId<> kAList{"a list", "列表"};
inline constexpr DiagnosticId<> kAString{"a string", "字符串"};
inline constexpr DiagnosticId<> kAFlag{"true or false", " true 或 false"};
inline constexpr DiagnosticId<2> kAWholeNumber{"a whole number from {0} to {1}", " {0} 到 {1} 之间的整数"};
inline constexpr DiagnosticId<1> kALetter{"a letter from A to {0}", " A 到 {0} 之间的字母"};

}  // namespace locklab::err

namespace locklab {

// Far beyond any run, and still exact as a JavaScript number once it is added to a wall clock.
inline constexpr std::int64_t kMostMillis = 1'000'000'000'000'000;

// A value in the file, which knows its place there so that a refusal can name it.
class Field {
 public:
  using Json = nlohmann::ordered_json;

  Field(const Json& value, std::string path) : value_(value), path_(std::move(path)) {}

  [[nodiscard]] const Json& json() const { return value_; }

  // Unknown fields are ignored, but to ignore "Draws" would give another run.
  [[nodiscard]] bool has(const char* key) const {
    if (!value_.is_object() || value_.contains(key)) return value_.contains(key);
    for (const auto& field : value_.items()) {
      if (folded(field.key()) == key) throw InputError(err::kFieldSpelling(excerpt(field.key()), key));
    }
    return false;
  }

  [[nodiscard]] Field operator[](const char* key) const {
    if (!value_.is_object()) refuse(err::kAnObject());
    std::string path = path_.empty() ? key : fmt::format("{}.{}", path_, key);
    if (!has(key)) throw InputError(err::kFieldMissing(path));
    return {value_[key], std::move(path)};
  }

  template <class Reader>
  void each(Reader read) const {
    if (!value_.is_array()) refuse(err::kAList());
    for (std::size_t i = 0; i < value_.size(); ++i) read(Field(value_[i], fmt::format("{}[{}]", path_, i)));
  }

  [[nodiscard]] std::string text() const {
    if (!value_.is_string()) refuse(err::kAString());
    return value_.get<std::string>();
  }

  [[nodiscard]] bool flag() const {
    if (!value_.is_boolean()) refuse(err::kAFlag());
    return value_.get<bool>();
  }

  [[nodiscard]] std::int64_t integer(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                                     std::int64_t most = std::numeric_limits<std::int64_t>::max()) const {
    const bool fits = value_.is_number_unsigned() ? std::in_range<std::int64_t>(value_.get<std::uint64_t>())
                                                  : value_.is_number_integer();
    if (!fits || value_.get<std::int64_t>() < least || value_.get<std::int64_t>() > most)
      refuse(err::kAWholeNumber(least, most));
    return value_.get<std::int64_t>();
  }

  // One of `count` things, which the file counts from 1 and the program from 0.
  [[nodiscard]] std::uint8_t ordinal(int count) const {
    if (count == 0) throw InputError(err::kNoneInScenario(path_));
    return static_cast<std::uint8_t>(integer(1, count) - 1);
  }

  [[noreturn]] void refuse(const Diagnostic& expected) const {
    throw InputError(err::kFieldMustBe(path_, expected, excerpt(value_.dump())));
  }

 private:
  const Json& value_;
  std::string path_;
};

inline ClientId read_client(const Field& field, const Scenario& scenario) {
  const std::string text = field.text();
  // The newcomer has the letter after the scenario's clients.
  const char last = letter(ClientId{static_cast<std::uint8_t>(scenario.clients)});
  if (text.size() != 1 || text[0] < 'A' || text[0] > last) field.refuse(err::kALetter(last));
  return ClientId{static_cast<std::uint8_t>(text[0] - 'A')};
}

}  // namespace locklab
