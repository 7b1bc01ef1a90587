// A command, as data: what it takes, its help, and the function that does its job.
//
// To add one, write a file in cli/commands/ that returns a Command, and name it in commands/all.hpp.
// Values reach it as typed, and it reads them with cli/flags.hpp.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locklab::cli {

enum class ExitCode : std::uint8_t { ok = 0, violation = 1, bad_input = 2, unknown = 3, mismatch = 4 };

struct Parameter {
  std::string name;   // "--runs" for a flag, "DESIGN" for an operand, "FILE..." for any number of them
  std::string value;  // what help calls a flag's value; empty for a switch or an operand
  std::string help;
  bool required = false;
  std::string group = "Options";

  [[nodiscard]] bool is_flag() const { return name.starts_with("--"); }
  [[nodiscard]] bool repeats() const { return name.ends_with("..."); }
};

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
};

}  // namespace locklab::cli
