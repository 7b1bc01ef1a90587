// Reading the values of a trace file.
#pragma once
#include <fmt/core.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "model/spec/scenario.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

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
      if (folded(field.key()) == key)
        throw InputError(fmt::format("the field {} must be spelt {}", excerpt(field.key()), key));
    }
    return false;
  }

  [[nodiscard]] Field operator[](const char* key) const {
    if (!value_.is_object()) refuse("an object");
    std::string path = path_.empty() ? key : fmt::format("{}.{}", path_, key);
    if (!has(key)) throw InputError(fmt::format("{} is missing", path));
    return {value_[key], std::move(path)};
  }

  template <class Reader>
  void each(Reader read) const {
    if (!value_.is_array()) refuse("a list");
    for (std::size_t i = 0; i < value_.size(); ++i) read(Field(value_[i], fmt::format("{}[{}]", path_, i)));
  }

  [[nodiscard]] std::string text() const {
    if (!value_.is_string()) refuse("a string");
    return value_.get<std::string>();
  }

  [[nodiscard]] bool flag() const {
    if (!value_.is_boolean()) refuse("true or false");
    return value_.get<bool>();
  }

  [[nodiscard]] std::int64_t integer(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                                     std::int64_t most = std::numeric_limits<std::int64_t>::max()) const {
    const bool fits = value_.is_number_unsigned() ? std::in_range<std::int64_t>(value_.get<std::uint64_t>())
                                                  : value_.is_number_integer();
    if (!fits || value_.get<std::int64_t>() < least || value_.get<std::int64_t>() > most)
      refuse(fmt::format("a whole number from {} to {}", least, most));
    return value_.get<std::int64_t>();
  }

  // One of `count` things, which the file counts from 1 and the program from 0.
  [[nodiscard]] std::uint8_t ordinal(int count) const {
    if (count == 0) throw InputError(fmt::format("{} names something of which the scenario has none", path_));
    return static_cast<std::uint8_t>(integer(1, count) - 1);
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(fmt::format("{} must be {}, not {}", path_, expected, excerpt(value_.dump())));
  }

 private:
  const Json& value_;
  std::string path_;
};

inline ClientId read_client(const Field& field, const Scenario& scenario) {
  const std::string text = field.text();
  // The newcomer has the letter after the scenario's clients.
  const char last = letter(ClientId{static_cast<std::uint8_t>(scenario.clients)});
  if (text.size() != 1 || text[0] < 'A' || text[0] > last)
    field.refuse(fmt::format("a letter from A to {}", last));
  return ClientId{static_cast<std::uint8_t>(text[0] - 'A')};
}

}  // namespace locklab
