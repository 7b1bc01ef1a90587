#include "cli/parsing/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "model/spec/vocabulary.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"
#include "model/support/version.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kNoSuchFlag{"{0} has no flag {1}: {2}", "{0} 没有 {1} 这个选项：{2}"};
constexpr DiagnosticId<2> kNoSuchCommand{"there is no command named {0}: {1}", "没有名为 {0} 的命令：{1}"};
constexpr DiagnosticId<2> kNeedsValue{"{0} needs a value: see locklab {1} --help",
                                      "{0} 需要一个值：请看 locklab {1} --help"};
constexpr DiagnosticId<2> kWordTooMany{"{0} is one word too many: the usage is {1}",
                                       "多了一个词 {0}：用法是 {1}"};
constexpr DiagnosticId<3> kNeedsOperand{"{0} needs {1}, as in: {2}", "{0} 需要 {1}，例如：{2}"};
constexpr DiagnosticId<1> kSeeHelp{"{0}: see --help", "{0}：请看 --help"};
constexpr DiagnosticId<1> kBeforeCommand{"{0} stands before the command: put it after",
                                         "{0} 写在了命令前面：请放到命令之后"};
constexpr DiagnosticId<2> kListWithSpaces{
    "{0} is one word too many: the usage is {1}, and a list has commas and no spaces",
    "多了一个词 {0}：用法是 {1}；列表用逗号分隔，不加空格"};
constexpr DiagnosticId<1> kGivenTwice{"{0} is given twice: give it once", "{0} 给了两次：请只给一次"};
constexpr DiagnosticId<1> kListTwice{"{0} is given twice: give it once, with commas between the names",
                                     "{0} 给了两次：请只给一次，名字之间用逗号分隔"};
constexpr DiagnosticId<1> kNoCommand{"no command was given\n\n{0}", "没有给出命令\n\n{0}"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

std::string footer() {
  std::string text = "Start with `locklab demo`. Each command has a --help, with examples.\n\nExit codes:";
  for (int code = 0; const std::string_view meaning : kExitMeanings)
    text += fmt::format("\n  {}  {}", code++, meaning);
  return text;
}

// CLI11 takes whatever it is given: the checks below say more than its own messages would.
void declare(CLI::App& app, const Parameter& parameter) {
  if (!parameter.is_flag()) {
    CLI::Option* operand = app.add_option(parameter.name)->description(parameter.help);
    if (parameter.repeats()) operand->expected(-1)->take_all()->option_text(" ");
  } else if (parameter.value.empty()) {
    app.add_flag(parameter.name, parameter.help)->disable_flag_override()->group(parameter.group);
  } else {
    app.add_option(parameter.name)
        ->description(parameter.help)
        ->type_name(parameter.value)
        ->option_text(parameter.value)
        ->take_all()
        ->group(parameter.group);
  }
}

// The summary stands in the list of commands, so a command's own help adds its details here.
class CommandHelp final : public CLI::Formatter {
 public:
  explicit CommandHelp(const Command& command) : command_(&command) { label("Positionals", "Arguments"); }

  std::string make_description(const CLI::App* /*app*/) const override {
    return fmt::format("{}.\n\n{}\n\n", command_->summary, command_->details);
  }
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return fmt::format("Usage: {}\n", command_->usage());
  }

 private:
  const Command* command_;
};

void declare(CLI::App& program, const Command& command) {
  CLI::App& app = *program.add_subcommand(command.name, command.summary)->group("Commands");
  app.formatter(std::make_shared<CommandHelp>(command));
  app.footer(fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
  for (const Parameter& parameter : command.parameters) declare(app, parameter);
  declare(app, language_flag());
}

bool looks_like_flag(const std::string& word) { return word.size() > 1 && word.starts_with('-'); }

[[noreturn]] void refuse_flag(const CLI::App& app, const std::string& word) {
  const std::string typed = word.substr(0, word.find('='));
  std::vector<std::string> flags;
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional()) flags.push_back(option->get_name());
  }
  const std::vector<std::string_view> names(flags.begin(), flags.end());
  throw InputError(err::kNoSuchFlag(app.get_name(), excerpt(typed), suggest(typed, names)));
}

[[noreturn]] void refuse_command(std::span<const Command> commands, const std::string& word) {
  std::vector<std::string_view> names;
  for (const Command& command : commands) names.emplace_back(command.name);
  throw InputError(err::kNoSuchCommand(excerpt(word), suggest(word, names)));
}

// A misspelt flag comes first, because its value is then a word too many, or is taken for an operand.
void refuse_extra_words(const CLI::App& app, const Command& command) {
  std::vector<std::string> words = app.remaining();
  std::erase(words, "--");
  if (words.empty()) return;
  if (const auto flag = std::ranges::find_if(words, looks_like_flag); flag != words.end()) {
    refuse_flag(app, *flag);
  }
  const bool takes_lists = std::ranges::count(command.parameters, "LIST", &Parameter::value) > 0;
  throw InputError(
      (takes_lists ? err::kListWithSpaces : err::kWordTooMany)(excerpt(words.front()), command.usage()));
}

void collect(const CLI::App& app, const Parameter& parameter, Arguments& arguments) {
  for (const std::string& value : app.get_option(parameter.name)->results()) {
    if (parameter.is_flag() && parameter.value.empty()) {
      arguments.add(parameter.name, "");
    } else if (value.empty() || (parameter.is_flag() && value.starts_with("--"))) {
      throw InputError(err::kNeedsValue(parameter.name, app.get_name()));
    } else if (arguments.has(parameter.name) && !parameter.repeats()) {
      throw InputError((parameter.value == "LIST" ? err::kListTwice : err::kGivenTwice)(parameter.name));
    } else {
      arguments.add(parameter.name, value);
    }
  }
}

// Takes the user's program off the end, where CLI11 would read its brackets and flags.
std::vector<std::string> split_off_program(std::span<const Command> commands, int& argc,
                                           const char* const* argv) {
  const std::vector<std::string> words(argv, argv + argc);
  const auto dashes = std::ranges::find(words, "--");
  const auto named = std::ranges::find_first_of(words.begin() + 1, dashes, commands.begin(), commands.end(),
                                                {}, {}, &Command::name);
  if (dashes == words.end() || named == dashes) return {};
  const std::vector<Parameter>& parameters = std::ranges::find(commands, *named, &Command::name)->parameters;
  // As in `replay -- -odd-name.json`.
  const bool guards_operand = named + 1 == dashes && !parameters.empty() && !parameters.front().is_program();
  if (guards_operand || std::ranges::none_of(parameters, &Parameter::is_program)) return {};
  argc = static_cast<int>(dashes - words.begin());
  return {dashes + 1, words.end()};
}

Arguments arguments_of(const CLI::App& app, const Command& command, const std::vector<std::string>& program) {
  Arguments arguments;
  collect(*app.get_parent(), language_flag(), arguments);
  collect(app, language_flag(), arguments);
  for (const Parameter& parameter : command.parameters) collect(app, parameter, arguments);
  if (arguments.has(kProgramOperand)) {
    throw InputError(err::kWordTooMany(excerpt(arguments.text(kProgramOperand)), command.usage()));
  }
  for (const std::string& word : program) arguments.add(kProgramOperand, word);
  refuse_extra_words(app, command);
  for (const Parameter& parameter : command.parameters) {
    if (parameter.required && !arguments.has(parameter.name)) {
      throw InputError(err::kNeedsOperand(command.name, parameter.name, command.examples.front()));
    }
  }
  return arguments;
}

}  // namespace

std::optional<Invocation> parse_command_line(std::span<const Command> commands, int argc,
                                             const char* const* argv) {
  CLI::App program(std::string(kAbout), "locklab");
  program.allow_extras()->require_subcommand(0, 1)->footer(footer());
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.set_help_flag("-h,--help", "Show this help");
  program.set_version_flag("--version", fmt::format("locklab {}", version()), "Show the version");
  declare(program, language_flag());
  for (const Command& command : commands) declare(program, command);

  const std::vector<std::string> client = split_off_program(commands, argc, argv);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& answered) {
    program.exit(answered);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(err::kSeeHelp(as_utf8(error.what())));
  }

  if (const std::vector<std::string> words = program.remaining(); !words.empty()) {
    if (words.front() == "help") {
      program.exit(CLI::CallForHelp());
      return std::nullopt;
    }
    if (!looks_like_flag(words.front())) refuse_command(commands, words.front());
    if (program.get_subcommands().empty()) refuse_flag(program, words.front());
    throw InputError(err::kBeforeCommand(excerpt(words.front())));
  }
  for (const Command& command : commands) {
    const CLI::App& app = *program.get_subcommand(command.name);
    if (app.parsed()) return Invocation{&command, arguments_of(app, command, client)};
  }
  throw InputError(err::kNoCommand(program.help()));
}

}  // namespace locklab::cli
