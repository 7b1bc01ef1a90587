// How a probe tells a program's threads and tasks apart, and what else the program may say.
#include "tests/cli/probe/fixture.hpp"

namespace locklab::cli {
namespace {

const std::string kAlone = "--clients 1 --runs 8 --faults none --property double-hold";

std::string on_threads(int count, const std::string& body) {
  return "import threading\ndef buy():\n" + body + "\nfor _ in range(" + std::to_string(count) +
         "): threading.Thread(target=buy).start()";
}

std::string on_tasks(const std::string& body) {
  return "import asyncio\nasync def buy(name):\n" + body +
         "\nasync def main(): await asyncio.gather(buy('ann'), buy('bo'))\nasyncio.run(main())";
}

TEST_F(Probing, ThreadsWithNoLockHoldItTogetherEachOnItsOwnLane) {
  const std::string lock = program(on_threads(4, "    call('GET', 'stock'); inside(lambda: time.sleep(1))"));
  EXPECT_TRUE(exits(1, locklab("probe --trace run.json " + kAlone + lock),
                    {"Thread A2 took the lock while thread A1 was still inside"}));
  EXPECT_TRUE(exits(0, locklab("report run.json --svg run.svg")));
  EXPECT_TRUE(contains(read("run.svg"), {"Thread A1", "Thread A2"}));
  EXPECT_TRUE(exits(1, locklab("replay run.json" + lock)));
}

TEST_F(Probing, ThreadsThatPrintThroughStreamsAreToldApart) {
  write("streams.cpp", R"(
#include <hiredis/hiredis.h>
#include <cstring>
#include <iostream>
#include <thread>
int main() {
  redisCommand(redisConnect("127.0.0.1", atoi(strrchr(getenv("LOCKLAB_REDIS"), ':') + 1)), "GET stock");
  std::thread other([] { printf("%s\n", "enter"); std::this_thread::sleep_for(std::chrono::seconds(1)); puts("leave"); });
  std::cout << "ent" << "er" << std::endl;
  other.join();
  std::cout << "leave\n";
})");
  ASSERT_TRUE(exits(0, shell("c++ streams.cpp -lhiredis -o streams")));
  EXPECT_EQ(violated(kAlone, " -- ./streams"), "double-hold");
}

TEST_F(Probing, ThreadsWithARightLockPassAndMayEnterItAgain) {
  EXPECT_EQ(violated("--clients 2 --runs 8 --faults none", program(on_threads(2, R"(
    while not take(): time.sleep(0.5)
    inside(lambda: (print('enter'), time.sleep(1), print('leave'))))"))),
            "");
}

TEST_F(Probing, ThreadsThatWakeTogetherRace) {
  EXPECT_EQ(violated("--clients 1 --runs 12 --faults none --property double-hold", program(on_threads(2, R"(
    time.sleep(1)
    if not call('GET', 'lock'): call('SET', 'lock', TOKEN); inside(lambda: time.sleep(1)))"))),
            "double-hold");
}

TEST_F(Probing, AThreadDeletesTheKeyOfItsSibling) {
  EXPECT_EQ(
      violated("--clients 1 --runs 4 --faults none --property foreign-release", program(on_threads(2, R"(
    while not call('SET', 'lock', threading.get_ident(), 'NX', 'PX', 3000): time.sleep(0.5)
    print('enter'); time.sleep(4); print('leave'); call('DEL', 'lock'))"))),
      "foreign-release");
}

TEST_F(Probing, TheTasksOfAnEventLoopNeedNames) {
  const std::string unnamed = on_tasks("    take(); print('enter'); await asyncio.sleep(1); print('leave')");
  EXPECT_TRUE(exits(3, locklab("probe " + kAlone + program(unnamed)), {"unknown", "`enter NAME`"}));
  const std::string named =
      on_tasks("    take(); print('enter', name); await asyncio.sleep(1); print('leave', name)");
  EXPECT_TRUE(exits(1, locklab("probe " + kAlone + program(named)), {"(`ann`) believes", "(`bo`) believes"}));
  EXPECT_EQ(violated(kAlone, program(on_tasks(R"(
    while not take(): await asyncio.sleep(0.5)
    print('enter', name); await asyncio.sleep(1); print('leave', name); call('DEL', 'lock'))"))),
            "");
}

TEST_F(Probing, BesideBareLinesALineThatBeginsWithEnterIsOnlyTalk) {
  EXPECT_EQ(violated("--clients 2 --runs 4 --faults none", program(R"(
print('Enter checkout')
if take(): inside(lambda: time.sleep(1))
print('Leave checkout'))")),
            "");
}

TEST_F(Probing, AProgramReportsAnOversellFromAFolderThatIsFreshForEachRun) {
  const std::string sells = program(R"(
orders = os.environ['LOCKLAB_DIR'] + '/orders'
def sell():
    if os.path.exists(orders): return
    time.sleep(2)
    with open(orders, 'a') as file: file.write('.')
    if os.path.getsize(orders) > 1: print('violated: sold <twice>')
if take(): inside(sell))");
  EXPECT_EQ(violated("--clients 2 --runs 6 --faults none", sells), "");
  EXPECT_EQ(violated("--clients 2 --runs 6 --faults pause --property invariant", sells), "invariant");
  EXPECT_TRUE(exits(0, locklab("report run.json --html run.html")));
  EXPECT_TRUE(contains(read("run.html"), {"sold &lt;twice&gt;"}));
  EXPECT_TRUE(exits(1, locklab("replay run.json" + sells)));
}

TEST_F(Probing, AClientThatDiesWithNoFaultIsShown) {
  const std::string dies = program("assert take(), 'taken already'\ninside(lambda: time.sleep(1))");
  EXPECT_TRUE(exits(0, locklab("probe --clients 2 --runs 2 --faults none" + dies),
                    {"died of an error", "taken already"}));
}

}  // namespace
}  // namespace locklab::cli
