// Runs the commands that the README and the course show: each page's in order, in a folder of its own.
#include <algorithm>
#include <sstream>

#include "cli/commands/all.hpp"
#include "model/support/text.hpp"
#include "reports/text/command.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

struct Shown {
  std::vector<std::string> words;  // without the comment
  std::string line;
  bool in_prose = false;
  std::vector<std::string> output{""};  // the pieces between lines of "..."

  explicit Shown(std::string_view text, bool prose = false) : line(text), in_prose(prose) {
    std::istringstream stream(line);
    for (std::string word; stream >> word && word != "#";) words.push_back(word);
    if (words.at(0) == "build/locklab") words[0] = "locklab";
  }
};

void add_mentions(std::string_view prose, std::vector<Shown>& shown) {
  const std::vector<std::string_view> parts = split(prose, '`');
  for (std::size_t code = 1; code < parts.size(); code += 2) {
    for (const char* program : {"locklab ", "build/locklab ", "./dev "}) {
      if (parts[code].starts_with(program)) shown.emplace_back(parts[code], true);
    }
  }
}

std::vector<Shown> commands_shown_in(const std::string& page) {
  std::vector<Shown> shown;
  std::string_view block;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      block = block.empty() ? line : "";
    } else if (block.empty()) {
      add_mentions(line, shown);
    } else if (block == "```sh" && !line.empty() && !line.starts_with('#')) {
      shown.emplace_back(line);
    } else if (block == "```console" && line.starts_with("$ ")) {
      shown.emplace_back(line.substr(2));
    } else if (block == "```console" && line == "...") {
      shown.back().output.emplace_back();
    } else if (block == "```console") {
      shown.back().output.back() += std::string(line) + '\n';
    } else {
      EXPECT_EQ(line.find("locklab "), std::string::npos) << "mark this block as sh or console: " << line;
    }
  }
  return shown;
}

// Prose may name a command without its operands, or with words such as FILE in their place. Such a one cannot
// run, so its names are looked up.
bool is_sound_sketch(const Shown& shown) {
  const std::vector<Command> commands = all_commands();
  const auto command = std::ranges::find(commands, shown.words.at(1), &Command::name);
  if (!shown.in_prose || command == commands.end()) return false;
  bool sketch = shown.words.size() == 2 && std::ranges::any_of(command->parameters, &Parameter::required);
  for (const std::string& word : shown.words) {
    sketch = sketch || std::isupper(static_cast<unsigned char>(word.front())) != 0;
    if (word.starts_with("--") && std::ranges::count(command->parameters, word, &Parameter::name) == 0)
      return false;
  }
  return sketch;
}

class ShownCommands : public Program, public ::testing::WithParamInterface<std::string> {
 protected:
  void run_locklab(const Shown& shown) const {
    const std::string& verb = shown.words.at(1);
    const Outcome outcome = shell(shown.line);
    const bool judges =
        verb == "test" || verb == "check" || verb == "replay" || verb == "stress" || verb == "probe";
    EXPECT_TRUE(exits(judges && contains(outcome.out, {"violated"}) ? 1 : 0, outcome));
    std::size_t from = 0;
    for (const std::string& piece : shown.output) {
      from = outcome.out.find(piece, from);
      EXPECT_NE(from, std::string::npos) << piece << "is not in its place in:\n" << outcome.out;
    }
    // A search writes these only if it breaks the lock, as the page says that it will.
    for (std::size_t place = 1; place < shown.words.size(); ++place) {
      const bool is_output = shown.words[place - 1] == "--html" || shown.words[place - 1] == "--trace";
      EXPECT_TRUE(!is_output || exists(at(shown.words[place]))) << shown.words[place];
    }
  }
};

TEST_P(ShownCommands, Run) {
  std::filesystem::create_directory_symlink(LOCKLAB_BINARY_DIR, at("build"));
  std::filesystem::create_directory_symlink(LOCKLAB_SOURCE_DIR "/examples", at("examples"));
  const std::vector<Shown> commands = commands_shown_in(text_of(LOCKLAB_SOURCE_DIR "/" + GetParam()));
  EXPECT_FALSE(commands.empty());
  for (const Shown& shown : commands) {
    SCOPED_TRACE(shown.line);
    if (shown.words[0] == "./dev") {
      // These build and test the checkout, which is what runs this test.
      EXPECT_TRUE(
          exits(0, shell(shell_quoted(LOCKLAB_SOURCE_DIR "/dev")), {"\n  " + shown.words.at(1) + " "}));
    } else if (shown.words[0] == "locklab") {
      if (!is_sound_sketch(shown)) run_locklab(shown);
    } else if (!shown.line.starts_with("sudo apt install ")) {  // a test must not change the system
      EXPECT_TRUE(exits(0, shell(shown.line)));
    }
  }
}

std::vector<std::string> pages_for_readers() {
  namespace fs = std::filesystem;
  std::set<std::string> pages{"README.md"};
  for (const auto& entry : fs::recursive_directory_iterator(LOCKLAB_SOURCE_DIR "/course")) {
    if (entry.path().extension() == ".md") pages.insert(entry.path().lexically_relative(LOCKLAB_SOURCE_DIR));
  }
  return {pages.begin(), pages.end()};
}

INSTANTIATE_TEST_SUITE_P(Pages, ShownCommands, ::testing::ValuesIn(pages_for_readers()),
                         [](const auto& page) {
                           std::string name = page.param;
                           std::ranges::replace_if(
                               name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
                           return name;
                         });

}  // namespace
}  // namespace locklab::cli
