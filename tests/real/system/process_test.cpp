// A child process stands for locklab: it starts servers from several threads, and is then interrupted.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "real/redis/server.hpp"
#include "tests/real/fixtures.hpp"

namespace locklab::real {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kThreads = 3;

// Each notes the server's own process, and does not exec it.
constexpr const char* kPlainWrapper = R"(sh -c 'echo $$ >>"$0/pids"; exec "$@"' "$here" "$redis" "$@"; true)";
constexpr const char* kWrapperWithItsOwnGroup =
    R"(timeout 600 sh -c 'echo $$ >>"$0/pids"; exec "$@"' "$here" "$redis" "$@"; true)";

class Interruption : public testing::Test {
 protected:
  void start_locklab(const std::string& wrapper) {
    const Program program{scratch_.script(wrapper), Millis{60'000}};
    fs::create_directory(temporary_);
    locklab_ = fork();
    ASSERT_GE(locklab_, 0);
    setpgid(locklab_, 0);
    if (locklab_ != 0) return;
    std::signal(SIGINT, SIG_DFL);
    setenv("TMPDIR", temporary_.c_str(), 1);
    for (std::size_t thread = 0; thread < kThreads; ++thread) {
      std::thread([&, thread] {
        const Server server(program);
        fs::create_directory(ready(thread));
        pause();
      }).detach();
    }
    for (;;) pause();
  }

  void await_servers() const {
    for (std::size_t thread = 0; thread < kThreads; ++thread)
      EXPECT_TRUE(eventually([&] { return fs::exists(ready(thread)); })) << "waiting for a server to start";
    EXPECT_EQ(running(), kThreads);
  }

  // The signal goes to the whole process group, as Ctrl-C does.
  void expect_nothing_left_after(int signal) const {
    kill(-locklab_, signal);
    waitpid(locklab_, nullptr, 0);
    EXPECT_TRUE(eventually([&] { return fs::is_empty(temporary_); })) << "waiting for the folders to go";
    EXPECT_TRUE(eventually([&] { return running() == 0; })) << "waiting for the servers to end";
  }

  [[nodiscard]] std::size_t running() const {
    return std::ranges::count_if(scratch_.noted_processes(), is_running);
  }
  [[nodiscard]] fs::path ready(std::size_t thread) const { return scratch_.path() / std::to_string(thread); }

  ScratchFolder scratch_;
  fs::path temporary_ = scratch_.path() / "tmp";
  pid_t locklab_ = 0;
};

TEST_F(Interruption, CtrlCLeavesNothing) {
  ASSERT_NO_FATAL_FAILURE(start_locklab(kPlainWrapper));
  await_servers();
  expect_nothing_left_after(SIGINT);
}

TEST_F(Interruption, KillLeavesNothing) {
  ASSERT_NO_FATAL_FAILURE(start_locklab(kPlainWrapper));
  await_servers();
  expect_nothing_left_after(SIGKILL);
}

TEST_F(Interruption, KillEndsAServerThatLeftItsProcessGroup) {
  ASSERT_NO_FATAL_FAILURE(start_locklab(kWrapperWithItsOwnGroup));
  await_servers();
  expect_nothing_left_after(SIGKILL);
}

TEST_F(Interruption, KillEndsAWrapperThatHasNotYetStartedItsServer) {
  ASSERT_NO_FATAL_FAILURE(start_locklab(R"(sleep 600 & echo $! >>"$here/pids"; wait)"));
  EXPECT_TRUE(eventually([&] { return running() == kThreads; })) << "waiting for the wrappers to start";
  expect_nothing_left_after(SIGKILL);
}

TEST(ProcessEnd, ComesToAProgramThatWasStoppedAsItStarted) {
  auto process = std::make_unique<Process>();
  process->start({"sleep", "600"}, {});
  const pid_t program = process->id();
  kill(-program, SIGSTOP);
  const std::jthread ending([&] { process.reset(); });
  const bool has_ended = eventually([&] { return !is_running(program); });
  EXPECT_TRUE(has_ended);
  if (!has_ended) kill(-program, SIGCONT);
}

TEST(ProcessEnd, ComesToAChildWithASessionAndAnEnvironmentOfItsOwn) {
  const ScratchFolder scratch;
  {
    Process process;
    process.start_foreign(
        {scratch.script(R"(setsid env -i /bin/sh -c 'echo $$ >"$0/pids"; exec sleep 60' "$here" &)")}, {},
        "/dev/null", "/dev/null");
    ASSERT_TRUE(eventually([&] { return std::ranges::any_of(scratch.noted_processes(), is_running); }));
  }
  EXPECT_TRUE(eventually([&] { return std::ranges::none_of(scratch.noted_processes(), is_running); }));
}

TEST(ProcessEnd, ComesToADaemonThatForksWhileItIsSought) {
  const ScratchFolder scratch;
  const std::string daemon = R"(
import os, signal, sys, time
parent_ended, held = os.pipe()
if os.fork() == 0:
    os.setsid()
    os.close(held)
    print('ready', flush=True)
    os.read(parent_ended, 1)
    time.sleep(int(sys.argv[2]) / 1e6)
    if os.fork() > 0: os._exit(0)
    with open(sys.argv[1], 'a') as pids: print(os.getpid(), file=pids)
signal.pause())";
  for (int microseconds = 0; microseconds < 3000; microseconds += 100) {
    Process process;
    const fs::path log = process.folder() / "log";
    process.start_foreign({"python3", "-c", daemon, scratch.path() / "pids", std::to_string(microseconds)},
                          {}, log, log);
    ASSERT_TRUE(eventually([&] { return process.log_tail() == std::vector<std::string>{"ready"}; }))
        << process.log_text();
  }
  EXPECT_TRUE(eventually([&] { return std::ranges::none_of(scratch.noted_processes(), is_running); }));
  for (const int left : scratch.noted_processes()) {
    if (is_running(left)) kill(left, SIGKILL);
  }
}

}  // namespace
}  // namespace locklab::real
