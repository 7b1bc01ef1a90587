// What a probe finds, and what it must not.
#include "tests/cli/probe/fixture.hpp"

namespace locklab::cli {
namespace {

const std::string kWaits = "while not take(): time.sleep(0.1)\n";
const std::string kTokenLock = kWaits + "inside(lambda: time.sleep(20))";
const std::string kHolds = "--clients 2 --runs 16 --property double-hold --faults ";

TEST_F(Probing, ASoundLockBreaksUnderNoneOfTheFaultsThatItSurvives) {
  EXPECT_EQ(violated("--runs 30 --faults crash,lost-reply,partition", program(kTokenLock)), "");
  EXPECT_EQ(violated("--runs 15 --faults restart --persistence always --downtime 2s", program(kTokenLock)),
            "");
}

TEST_F(Probing, EachFaultBreaksTheLockThatItShould) {
  for (const auto& [fault, event] : {std::pair("pause", "paused"),
                                     {"failover", "promoted"},
                                     {"restart", "restarted"},
                                     {"restart --persistence everysec", "disk-lagged"},
                                     {"delay", "reply-delayed"}}) {
    EXPECT_EQ(violated(kHolds + fault, program(kTokenLock)), "double-hold") << fault;
    EXPECT_TRUE(contains(read("run.json"), {event}));
    EXPECT_TRUE(exits(0, locklab("report run.json --html run.html")));
  }
  const std::string no_expiry = program("if call('SETNX', 'lock', TOKEN): inside()");
  for (const std::string fault : {"crash", "lost-reply", "partition"})
    EXPECT_EQ(violated("--clients 1 --runs 12 --faults " + fault, no_expiry), "stuck") << fault;
}

TEST_F(Probing, ARivalThatPollsInVainIsShrunkToOneThatComesLate) {
  const std::string lock =
      program(kWaits + "print('enter'); time.sleep(5); print('leave'); call('DEL', 'lock')");
  const Outcome outcome =
      locklab("probe --clients 2 --faults pause --property foreign-release --seed 1" + lock);
  EXPECT_TRUE(exits(1, outcome, {"in 5 steps"}));
}

TEST_F(Probing, ACounterexampleIsShortAndReplaysWhateverTheSeed) {
  const std::string lock = program(kTokenLock);
  for (const std::string seed : {"2", "5", "8", "9"}) {
    EXPECT_TRUE(exits(1, locklab("probe --trace run.json --seed " + seed + " " + kHolds + "pause" + lock),
                      {"in 4 steps, repeated 3 times in 3"}));
    EXPECT_TRUE(exits(1, locklab("replay run.json" + lock))) << seed;
  }
}

TEST_F(Probing, ARequestMayRunAfterItsSenderGaveUp) {
  const std::string releases_blindly = program(R"(
if call('SET', 'lock', TOKEN, 'NX', 'PX', 30000, timeout=1):
    print('enter'); print('leave')
    call('DEL', 'lock', timeout=1)
else:
    time.sleep(40))");
  EXPECT_EQ(violated("--runs 60 --faults delay --property foreign-release", releases_blindly),
            "foreign-release");
  EXPECT_TRUE(contains(read("run.json"), {"request-delayed"}));
}

TEST_F(Probing, RacesAndOverlongWorkNeedNoFault) {
  EXPECT_EQ(
      violated(kHolds + "none", program("if not call('GET', 'lock'): call('SET', 'lock', TOKEN); inside()")),
      "double-hold");
  EXPECT_EQ(violated(kHolds + "none", program(kWaits + "inside(lambda: time.sleep(30.01))")), "double-hold");
  EXPECT_EQ(violated(kHolds + "none", program(kWaits + "inside(lambda: time.sleep(29.99))")), "");
  EXPECT_EQ(violated(kHolds + "none --holders 2", program("call('GET', 'lock'); inside()")), "");
}

TEST_F(Probing, TimeStandsStillWhileAnyThreadOrChildComputes) {
  const std::string computes = program(R"(
import threading
def work():
    helper = threading.Thread(target=lambda: os.system('i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done'))
    helper.start(); helper.join()
while not take(5): time.sleep(0.001)
inside(work))");
  EXPECT_EQ(violated("--clients 2 --runs 8 --faults none", computes), "");
}

TEST_F(Probing, AWatchdogThreadRunsOnTheVirtualClock) {
  const std::string renews = program(R"(
import threading
done = threading.Event()
def renew():
    while not done.wait(10): if_owned('PEXPIRE', 'lock', 30000)
while not take(): pass
threading.Thread(target=renew).start()
inside(lambda: time.sleep(45))
done.set())");
  EXPECT_EQ(violated("--clients 2 --runs 6 --faults none", renews), "");
  EXPECT_EQ(violated(kHolds + "partition", renews), "double-hold");
}

TEST_F(Probing, BlockingCommandsAndChannelsPassInBothProtocols) {
  EXPECT_EQ(violated(kHolds + "failover", program(R"(
redis = Connection()
if redis('SET', 'lock', TOKEN, 'NX', 'PX', 30000) and redis('WAIT', 1, 500) == 1: inside(lambda: time.sleep(5)))")),
            "");
  // A message that went astray would send its waiter in without the lock.
  for (const std::string protocol : {"2", "3"}) {
    EXPECT_EQ(violated("--runs 8 --faults none",
                       program("listener = Connection(20); listener('HELLO', " + protocol + R"()
start = time.time()
assert call('BLPOP', 'empty', 2) is None and round(time.time() - start) == 2
assert listener('SUBSCRIBE', 'free') == ['subscribe', 'free', 1]
try:
    while not take(): assert listener.reply() == ['message', 'free', 'now']
except Exception: pass
inside(lambda: time.sleep(5))
call('PUBLISH', 'free', 'now'))")),
              "");
  }
}

TEST_F(Probing, ADeadlineThatIsStoredAsAValueIsWaitedOut) {
  EXPECT_EQ(violated("--clients 1 --runs 6 --faults crash", program(R"(
if call('SETNX', 'lock', time.time() + 3600) or float(call('GET', 'lock')) < time.time():
    print('enter'); print('leave'); call('DEL', 'lock'))")),
            "");
}

TEST_F(Probing, ClientsThatMakeTokensOfTheTimeDoNotCollide) {
  EXPECT_EQ(violated("--clients 2 --runs 12 --faults none", program(R"(
now = repr(time.time())
call('SET', 'lock', now, 'NX', 'PX', 30000)
if call('GET', 'lock') == now: print('enter'); print('leave'); call('DEL', 'lock'))")),
            "");
}

}  // namespace
}  // namespace locklab::cli
