// Programs that break the probe's contract, its saved runs, and what it leaves behind.
#include <csignal>
#include <sstream>

#include "model/trace/trace.hpp"
#include "reports/pages/run_page.hpp"
#include "sim/run/replay.hpp"
#include "tests/cli/probe/fixture.hpp"
#include "tests/support/fuzz.hpp"

namespace locklab::cli {
namespace {

const std::string kSavedProbe = LOCKLAB_SOURCE_DIR "/tests/cli/saved/format-1-probe.json";

TEST_F(Probing, AProgramThatFailsAloneIsToldWhyWithItsOutput) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"pass", "never connected"},
      {"take()", "never printed enter"},
      {"take(); print('enter')", "never printed leave"},
      {"take(); print('enter a'); print('leave b')", "never printed leave a"},
      {"take(); inside(); raise SystemExit(7)", "exited with status 7"},
      {"take(); os.abort()", "killed by signal 6"},
      {"call('BLPOP', 'empty', 0)", "hangs: it waits for ever"},
      {"take(); inside()\nwhile True: time.sleep(3600)", "close its connections and exit"},
      {"take(); call('DEL', 'lock'); print('enter'); print('leave')", "Flush its output"},
  };
  for (const auto& [code, cause] : cases)
    EXPECT_TRUE(
        refused(locklab("probe" + program("print('last words')\n" + code)), {cause, "\n  last words"}))
        << code;
}

TEST_F(Probing, AProgramThatComputesForEverIsStopped) {
  EXPECT_TRUE(refused(locklab("probe -- sh -c 'while :; do :; done'"), {"hangs: it computed for 10s"}));
}

TEST_F(Probing, BadUsageIsRefusedWithItsCure) {
  EXPECT_TRUE(refused(locklab("probe"), {"needs COMMAND"}));
  EXPECT_TRUE(refused(locklab("probe python3 lock.py"), {"-- COMMAND..."}));
  EXPECT_TRUE(refused(locklab("probe -- 'python3 lock.py'"), {"each word of the command by itself"}));
  EXPECT_TRUE(refused(locklab("probe --faults eviction -- true"), {"cannot inject eviction"}));
  EXPECT_TRUE(refused(locklab("probe --property oversell -- true"), {"cannot judge oversell"}));
  write("shop.json", R"({"stock": 2})");
  EXPECT_TRUE(refused(locklab("probe --scenario shop.json -- true"), {"--stock does not apply"}));
  EXPECT_TRUE(refused(locklab("probe --real-time" + program("if take(): inside()")), {"30s is too long"}));
  EXPECT_TRUE(refused(locklab("probe -- printf '<%s>' '[a,b]' '' --json"), {"<[a,b]><><--json>"}));
}

TEST_F(Probing, AProgramThatEscapesTheClockIsSentToRealTime) {
  write("static.c", "#include <stdio.h>\n#include <unistd.h>\nint main() { puts(\"up\"); pause(); }");
  ASSERT_TRUE(exits(0, shell("cc -static static.c -o static")));
  EXPECT_TRUE(refused(locklab("probe -- ./static"), {"linked statically", "--real-time"}));
}

TEST_F(Probing, ASleepEndsJustPastItsDeadline) {
  const Outcome outcome = locklab("probe --runs 1 --json" + program(R"(
end = time.monotonic_ns() + 5 * 10**9
take(); inside(lambda: time.sleep(5))
assert end < time.monotonic_ns() < end + 1000)"));
  ASSERT_LE(outcome.code, 1) << outcome.err;
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["scenario"]["work"], "5s");
}

TEST_F(Probing, AViolationThatDoesNotRepeatIsUnknown) {
  // Only the dry run and the two clients of the first run skip the lock.
  const std::string flaky = program(R"(
with open('starts', 'a') as starts: starts.write('.')
is_early = os.path.getsize('starts') <= 3
if take() or is_early: inside(lambda: time.sleep(10 if is_early else 0)))");
  EXPECT_TRUE(exits(
      3,
      locklab("probe --clients 2 --runs 1 --seed 1 --faults none --property double-hold --key lock" + flaky),
      {"unknown", "not again in 3 repeats"}));
}

TEST_F(Probing, OpeningATraceNeverStartsItsProgram) {
  nlohmann::json trace = nlohmann::json::parse(text_of(kSavedProbe));
  trace["probe"]["command"] = {"touch", "ran"};
  write("run.json", trace.dump());
  EXPECT_TRUE(refused(locklab("replay run.json --real"), {"locklab replay run.json -- touch ran"}));
  EXPECT_TRUE(exits(0, locklab("report run.json --html run.html --svg run.svg")));
  EXPECT_TRUE(contains(read("run.html"), {"Client A was paused", "Ran on real Redis"}));
  EXPECT_TRUE(exits(1, locklab("replay run.json" + program("if take(): inside(lambda: time.sleep(5))"))));
  EXPECT_TRUE(exits(0, locklab("replay run.json" + program("if call('SETNX', 'lock', TOKEN): inside()"))));
  EXPECT_FALSE(files().contains("ran"));
}

TEST(SavedProbe, IsWrittenBackByteForByteAndSurvivesDamage) {
  const std::string saved = text_of(kSavedProbe);
  EXPECT_EQ(trace_text(parse_trace(saved, "saved")), saved);
  testing::fuzz({saved}, 600, [](const std::string& input) {
    const Replay told = recall(parse_trace(input, "damaged"));
    run_page(told.trace, told.result, {});
  });
}

TEST_F(Probing, NoClientOutlivesItHoweverItEnds) {
  const std::string daemonises = program(R"(
if os.fork() == 0:
    os.setsid()
    if os.fork() > 0: os._exit(0)
    with open('pids', 'a') as pids: print(os.getpid(), file=pids)
    import signal; signal.pause()
with open('pids', 'a') as pids: print(os.getpid(), file=pids)
while not take(300): time.sleep(0.05)
inside(lambda: time.sleep(0.1)))");
  const auto noted = [&] {
    std::istringstream pids(read("pids"));
    return std::vector<int>(std::istream_iterator<int>(pids), {});
  };
  const std::string probe = "probe --runs 100000" + noting_server();
  for (const auto& [flags, signal] :
       {std::pair("", SIGKILL), {"", SIGINT}, {" --real-time --faults pause", SIGKILL}}) {
    write("pids", "");
    const int process = start(probe + flags + daemonises);
    EXPECT_TRUE(real::eventually([&] { return noted().size() > 12; })) << errors();
    kill(process, signal);
    EXPECT_EQ(finish(process).code, 128 + signal);
    EXPECT_TRUE(real::eventually(
        [&] { return std::ranges::none_of(noted(), real::is_running) && servers_are_gone(); }));
  }
}

}  // namespace
}  // namespace locklab::cli
