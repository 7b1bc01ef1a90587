// A command, as data: what it takes, its help, and the function that does its job.
//
// To add one, write a file in cli/commands/ that returns a Command, and name it in commands/all.hpp.
// Values reach it as typed, and it reads them with cli/flags/flags.hpp. Its help, its part of the manual page
// and its completion in a shell all follow from this data.
#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locklab::cli {

enum class ExitCode : std::uint8_t { ok = 0, violation = 1, bad_input = 2, unknown = 3, mismatch = 4 };

// By code.
inline constexpr std::array<std::string_view, 5> kExitMeanings{
    "nothing was violated", "a property was violated", "bad usage, input or set-up",
    "a limit was reached, so a verdict is unknown", "a real server disagreed with the model"};

inline constexpr std::string_view kAbout =
    "locklab finds the schedule that breaks a distributed lock, shrinks it, proves it on real Redis\n"
    "and draws it.\n";

inline constexpr const char* kProgramOperand = "COMMAND...";

struct Parameter {
  std::string name;   // "--runs" for a flag, "DESIGN" for an operand, "FILE..." for any number of them
  std::string value;  // what help calls a flag's value; empty for a switch or an operand
  std::string help;
  bool required = false;
  std::string group = "Options";
  std::vector<std::string> choices;  // what a shell offers for it, beside designs and files

  [[nodiscard]] bool is_flag() const { return name.starts_with("--"); }
  [[nodiscard]] bool repeats() const { return name.ends_with("..."); }
  // All that follows "--" is then its value, word for word.
  [[nodiscard]] bool is_program() const { return name == kProgramOperand; }
  // Such as "--runs N".
  [[nodiscard]] std::string form() const { return value.empty() ? name : name + " " + value; }

  // The same, with the name that `name_of` gives each of `things` as its choices.
  template <class Things, class Namer = std::identity>
  [[nodiscard]] Parameter among(const Things& things, Namer name_of = {}) const {
    Parameter offered = *this;
    for (const auto& thing : things) offered.choices.emplace_back(std::invoke(name_of, thing));
    return offered;
  }
};

Parameter language_flag();

// What the user typed, by the parameter's name. Only a switch has an empty value.
class Arguments {
 public:
  void add(const std::string& name, const std::string& value) { values_[name].push_back(value); }

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] std::string text(std::string_view name, std::string_view otherwise = {}) const;
  // Of an operand that repeats.
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  // Throws an InputError unless the value is a whole number within the limits.
  [[nodiscard]] std::optional<std::uint64_t> number(std::string_view name, std::uint64_t least,
                                                    std::uint64_t most) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Command {
  std::string name;
  std::string summary;  // one line
  std::string details;
  std::vector<Parameter> parameters;  // --help and --lang are added to every command
  std::vector<std::string> examples;
  ExitCode (*run)(const Arguments&) = nullptr;

  // Such as "locklab test DESIGN [OPTIONS]".
  [[nodiscard]] std::string usage() const;
};

}  // namespace locklab::cli
