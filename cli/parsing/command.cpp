#include "cli/parsing/command.hpp"

#include <charconv>

#include "model/support/common_errors.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::cli {

Parameter language_flag() {
  return Parameter{"--lang", "en|zh", "The language of results and pages (en)"}.among(std::array{"en", "zh"});
}

std::string Command::usage() const {
  std::string line = "locklab " + name;
  std::string program;
  for (const Parameter& parameter : parameters) {
    if (parameter.is_program()) {
      program = parameter.required ? " -- " + parameter.name : " [-- " + parameter.name + "]";
      continue;
    }
    if (parameter.required) line += " " + parameter.form();
    if (!parameter.required && !parameter.is_flag()) line += " [" + parameter.name + "]";
  }
  return line + " [OPTIONS]" + program;
}

std::string Arguments::text(std::string_view name, std::string_view otherwise) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::string(otherwise) : found->second.front();
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::uint64_t> Arguments::number(std::string_view name, std::uint64_t least,
                                               std::uint64_t most) const {
  if (!has(name)) return std::nullopt;
  const std::string digits = folded(text(name));
  const char* end = digits.data() + digits.size();
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error == std::errc{} && stop == end && value >= least && value <= most) return value;
  throw InputError(err::kNumberRange(name, excerpt(text(name)), least, most));
}

}  // namespace locklab::cli
