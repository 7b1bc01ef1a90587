#include "cli/parsing/completion.hpp"

#include <algorithm>

#include "model/spec/catalogue.hpp"
#include "model/support/text.hpp"

namespace locklab::cli {
namespace {

// The last is the one being typed, and may be empty. Quotes are read only so that a spaced name is one word.
std::vector<std::string> shell_words(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == '\\' && quote != '\'' && at + 1 < line.size()) {
      words.back() += line[++at];
    } else if (quote != 0 ? letter == quote : letter == '"' || letter == '\'') {
      quote = quote != 0 ? '\0' : letter;
    } else if (quote != 0 || (letter != ' ' && letter != '\t' && letter != '\n')) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

// What the finished words of a line leave open.
struct OpenPlaces {
  const Command* command = nullptr;
  std::vector<Parameter> flags{language_flag(), {"--help"}};
  std::vector<Parameter> operands;
  std::optional<Parameter> awaiting_value;

  void take(const std::string& word, std::span<const Command> commands) {
    if (awaiting_value) return awaiting_value.reset();
    if (word.starts_with('-')) {
      const auto flag = std::ranges::find(flags, word.substr(0, word.find('=')), &Parameter::name);
      if (flag == flags.end()) return;
      if (flag->name == word && !flag->value.empty()) awaiting_value = *flag;
      flags.erase(flag);
    } else if (command != nullptr) {
      if (!operands.empty() && !operands.front().repeats()) operands.erase(operands.begin());
    } else if (const auto named = std::ranges::find(commands, word, &Command::name);
               named != commands.end()) {
      command = &*named;
      for (const Parameter& parameter : command->parameters)
        (parameter.is_flag() ? flags : operands).push_back(parameter);
    }
  }
};

// `typed` is the last word, of which the value begins at `start`.
Completion values_of(Parameter parameter, const std::string& typed, std::size_t start = 0) {
  const std::string kind = parameter.is_flag() ? parameter.value : parameter.name;
  if (kind.starts_with("DESIGN")) parameter = parameter.among(catalogue(), &BuiltIn::name);
  if (kind == "LIST" && typed.find(',') != std::string::npos) {
    for (const std::string_view given :
         split(std::string_view(typed).substr(start, typed.rfind(',') - start), ','))
      std::erase(parameter.choices, given);
    for (const char* alone : {"all", "none"}) std::erase(parameter.choices, alone);
    start = typed.rfind(',') + 1;
  }
  constexpr std::array kFileKinds{"FILE", "PATH", "DIR", "DESIGN", "TRACE", "LAB"};
  Completion found{.files =
                       std::ranges::any_of(kFileKinds, [&](auto file) { return kind.starts_with(file); })};
  for (const std::string& choice : parameter.choices) {
    if (choice.starts_with(typed.substr(start))) found.words.push_back(typed.substr(0, start) + choice);
  }
  return found;
}

}  // namespace

Completion complete(std::span<const Command> commands, std::string_view line) {
  const std::vector<std::string> words = shell_words(line);
  const std::string& typed = words.back();
  // What follows is another program's command line, or operands that look like flags.
  if (std::count(words.begin(), words.end() - 1, "--") > 0) return {.files = true};
  OpenPlaces open;
  for (std::size_t place = 1; place + 1 < words.size(); ++place) open.take(words[place], commands);

  if (open.awaiting_value) return values_of(*open.awaiting_value, typed);
  if (const std::size_t equals = typed.find('='); typed.starts_with("--") && equals != std::string::npos) {
    const auto flag = std::ranges::find(open.flags, typed.substr(0, equals), &Parameter::name);
    return flag == open.flags.end() ? Completion{} : values_of(*flag, typed, equals + 1);
  }
  if (!typed.starts_with('-')) {
    if (open.command == nullptr) return values_of(Parameter{}.among(commands, &Command::name), typed);
    if (!open.operands.empty()) return values_of(open.operands.front(), typed);
  }
  if (open.command == nullptr) open.flags.push_back({"--version"});
  return values_of(Parameter{}.among(open.flags, &Parameter::name), typed);
}

}  // namespace locklab::cli
