#include "tests/cli/program.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <iterator>

#include "model/support/error.hpp"
#include "reports/text/command.hpp"

namespace locklab::cli {

namespace fs = std::filesystem;
using ::testing::AssertionFailure;
using ::testing::AssertionResult;

AssertionResult contains(const std::string& text, Parts parts) {
  for (const std::string_view part : parts) {
    if (text.find(part) == std::string::npos)
      return AssertionFailure() << "no \"" << part << "\" in:\n" << text;
  }
  return ::testing::AssertionSuccess();
}

AssertionResult exits(int code, const Outcome& outcome, Parts parts) {
  if (outcome.code == code) return contains(outcome.out, parts);
  return AssertionFailure() << "it exited with " << outcome.code << ":\n" << outcome.out << outcome.err;
}

AssertionResult refused(const Outcome& outcome, Parts parts) {
  if (AssertionResult exited = exits(2, outcome); !exited) return exited;
  if (!outcome.out.empty()) return AssertionFailure() << "it printed:\n" << outcome.out;
  return contains(outcome.err, parts);
}

std::string text_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

Program::Program() { fs::create_directory(aside_.path() / "tmp"); }

int Program::start(const std::string& words, const std::string& before) const {
  return start_script(fmt::format("{}; exec {} {}", before, shell_quoted(LOCKLAB_PROGRAM), words));
}

Outcome Program::shell(const std::string& command) const {
  return finish(start_script(fmt::format("export HOME=$PWD PATH={}:$PATH; exec bash -c {}",
                                         shell_quoted(LOCKLAB_BINARY_DIR), shell_quoted(command))));
}

int Program::start_script(const std::string& commands) const {
  const std::string script =
      fmt::format("cd {0}; export TMPDIR={1}/tmp; exec </dev/null >{1}/out 2>{1}/err; {2}",
                  shell_quoted(home_.path().string()), shell_quoted(aside_.path().string()), commands);
  const pid_t process = fork();
  ensure(process >= 0, "a test can start a process");
  if (process > 0) return process;
  // As a terminal's job: a group of its own, which Ctrl-C ends. It never outlives the test.
  setpgid(0, 0);
  std::signal(SIGINT, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
  _exit(127);
}

Outcome Program::finish(int process) const {
  int status = 0;
  ensure(waitpid(process, &status, 0) == process, "a test can wait for its process");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), text_of(aside_.path() / "out"),
          errors()};
}

void Program::write(const std::string& name, std::string_view text) const {
  std::ofstream(at(name), std::ios::binary) << text;
}

std::set<std::string> Program::files() const {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(home_.path())) names.insert(entry.path().filename());
  return names;
}

std::string Program::noting_server(const std::string& more) const {
  return " --server " + shell_quoted(aside_.script(R"(echo $$ >>"$here/pids"; exec "$redis" "$@" )" + more));
}

bool Program::servers_are_gone() const {
  return servers_started() > 0 && std::ranges::none_of(aside_.noted_processes(), real::is_running) &&
         fs::is_empty(aside_.path() / "tmp");
}

}  // namespace locklab::cli
