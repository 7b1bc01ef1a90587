// Runs the built program as a user does: from a shell, in an empty folder of its own.
#pragma once
#include <gtest/gtest.h>

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>

#include "tests/real/fixtures.hpp"

namespace locklab::cli {

struct Outcome {
  int code = 0;  // as a shell gives it: 128 and the signal, if one ended the program
  std::string out;
  std::string err;
};

using Parts = std::initializer_list<std::string_view>;

::testing::AssertionResult contains(const std::string& text, Parts parts);
// Its standard output has every part.
::testing::AssertionResult exits(int code, const Outcome& outcome, Parts parts = {});
// Exit code 2, nothing on standard output, and every part on standard error.
::testing::AssertionResult refused(const Outcome& outcome, Parts parts);

std::string text_of(const std::filesystem::path& file);

// So many runs that a test ends only if the search is refused or stopped.
inline const std::string kEndless = " --runs 1000000000000";

class Program : public ::testing::Test {
 protected:
  Program();

  // `words` follow the program's name in a shell. `before` is a command of the same shell, such as ulimit.
  [[nodiscard]] int start(const std::string& words, const std::string& before = ":") const;
  [[nodiscard]] Outcome finish(int process) const;
  // Any command of bash, with the built program on its PATH and the folder as its HOME.
  Outcome shell(const std::string& command) const;
  Outcome locklab(const std::string& words) const { return finish(start(words)); }
  // Parsing fails unless standard output is one JSON value and nothing else.
  nlohmann::json result_of(int code, const std::string& words) const {
    const Outcome outcome = locklab(words + " --json");
    EXPECT_TRUE(exits(code, outcome)) << words;
    return nlohmann::json::parse(outcome.out);
  }

  [[nodiscard]] std::filesystem::path at(const std::string& name) const { return home_.path() / name; }
  void write(const std::string& name, std::string_view text) const;
  [[nodiscard]] std::string read(const std::string& name) const { return text_of(at(name)); }
  [[nodiscard]] std::set<std::string> files() const;
  // What the running program has put on standard error so far.
  [[nodiscard]] std::string errors() const { return text_of(aside_.path() / "err"); }

  // A --server flag for a script that notes its process, and then becomes Redis with `more` flags.
  [[nodiscard]] std::string noting_server(const std::string& more = "") const;
  [[nodiscard]] std::size_t servers_started() const { return aside_.noted_processes().size(); }
  // Some were started, and they and the program's temporary files are gone.
  [[nodiscard]] bool servers_are_gone() const;

 private:
  [[nodiscard]] int start_script(const std::string& commands) const;

  real::ScratchFolder home_;
  real::ScratchFolder aside_;
};

}  // namespace locklab::cli
