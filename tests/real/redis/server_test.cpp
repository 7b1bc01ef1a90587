#include "real/redis/server.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include "model/support/error.hpp"
#include "tests/real/fixtures.hpp"

namespace locklab::real {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

template <class... Texts>
auto fails_with(const Texts&... texts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(texts)...));
}

// Sets an environment variable for one test.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

constexpr const char* kNoteAndRun = R"(echo $$ >>"$here/pids"; exec "$redis" "$@")";

TEST(Server, MissingOneIsToldWithItsCure) {
  const ScratchFolder folder;
  const std::string file = folder.path() / "redis";
  EXPECT_THAT([&] { find_server(file); }, fails_with(file, "no such program"));
  EXPECT_THAT([&] { find_server(folder.path()); }, fails_with("--server", "no such program"));
  std::ofstream(file) << "#!/bin/sh\n";
  EXPECT_THAT([&] { find_server(file); }, fails_with("not executable", "chmod +x"));
  const Variable path("PATH", folder.path());
  EXPECT_THAT([] { find_server(""); }, fails_with("no redis-server", "install"));
}

TEST(Server, IsFoundByNameOnPath) {
  const ScratchFolder folder;
  const std::string script = folder.script("");
  const Variable path("PATH", "/no/such/folder:" + folder.path().string());
  EXPECT_EQ(find_server("wrapper script"), script);
}

TEST(Server, OneThatCannotStartShowsItsLog) {
  const ScratchFolder folder;
  const Program program{folder.script(R"("$redis" "$@" --no-such-option 1)"), 10s};
  EXPECT_THAT([&] { Server{program}; },
              fails_with("did not start", "exited with status 1", "no-such-option"));
}

TEST(Server, OneThatNeverListensIsGivenUpAndEnded) {
  const ScratchFolder folder;
  const Program program{folder.script(R"(echo $$ >>"$here/pids"; echo thinking; exec sleep 600)"), 1s};
  EXPECT_THAT([&] { Server{program}; }, fails_with("did not start within 1s", "thinking"));
  EXPECT_FALSE(is_running(folder.noted_processes().at(0)));
}

TEST(Server, OneThatIgnoresTheClockIsRefused) {
  const ScratchFolder folder;
  const Program program{folder.script(R"(unset LD_PRELOAD; exec "$redis" "$@")"), 10s};
  EXPECT_THAT([&] { Server{program}; }, fails_with("virtual clock", "LD_PRELOAD"));
}

TEST(Server, OneThatDiesIsAnErrorAndRaisesNoSignal) {
  const ScratchFolder folder;
  Server server({folder.script(kNoteAndRun), 10s});
  const int process = folder.noted_processes().at(0);
  kill(process, SIGKILL);
  ASSERT_TRUE(eventually([&] { return !is_running(process); })) << "waiting for the server to die";
  EXPECT_THAT([&] { server.order({"PING"}); }, fails_with("closed a connection", "log"));
}

TEST(Server, OneThatHangsIsGivenUpAndEnded) {
  const ScratchFolder folder;
  {
    Server server({folder.script(kNoteAndRun), 2s});
    kill(folder.noted_processes().at(0), SIGSTOP);
    EXPECT_THAT([&] { server.settle(); }, fails_with("did not answer within 2s", "log"));
  }
  EXPECT_FALSE(is_running(folder.noted_processes().at(0)));
}

TEST(Server, LetsNoScriptReachOutsideIt) {
  Server server({find_server(""), 10s});
  for (const std::string command :
       {"'MIGRATE', 'x', 1, 'absent', 0, 1", "'CONFIG', 'GET', 'dir'", "'SAVE'", "'BGSAVE'",
        "'DEBUG', 'RELOAD'", "'REPLICAOF', 'NO', 'ONE'", "'MODULE', 'LIST'"}) {
    EXPECT_THAT(server.control().call({"EVAL", "return redis.call(" + command + ")", "0"}).bytes,
                testing::ContainsRegex("Unknown.* command|not allowed from script"));
  }
}

TEST(Server, WorksInALongOddTemporaryFolderAndLeavesItEmpty) {
  const ScratchFolder folder;
  const fs::path odd = folder.path() / ("临时 a:b'$c\"" + std::string(150, 'x'));
  const Variable temporary("TMPDIR", odd);
  const Program program{find_server(""), 10s};
  EXPECT_THAT([&] { Server{program}; }, fails_with("cannot make a folder", "TMPDIR"));
  fs::create_directory(odd);
  {
    Server server(program);
    EXPECT_EQ(server.order({"PING"}), Reply::status("PONG"));
    EXPECT_FALSE(fs::is_empty(odd));
  }
  EXPECT_TRUE(fs::is_empty(odd));
}

}  // namespace
}  // namespace locklab::real
