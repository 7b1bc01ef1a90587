// Which keys a probe takes for the lock, and how real its servers look.
#include "tests/cli/probe/fixture.hpp"

namespace locklab::cli {
namespace {

class ProbingKeys : public Probing {
 protected:
  [[nodiscard]] nlohmann::json lock_of(const std::string& flags, const std::string& code) const {
    const Outcome outcome = locklab("probe --json --runs 1 --seed 1 --faults none " + flags + program(code));
    EXPECT_FALSE(contains(outcome.err, {"locklab:"}));
    const nlohmann::json result = nlohmann::json::parse(outcome.out);
    return {result["probe"]["keys"], result["scenario"]["lease"]};
  }
};

nlohmann::json lock_with(const std::vector<std::string>& keys, const std::string& lease) {
  return {keys, lease};
}

TEST_F(ProbingKeys, TheLockIsWhatKeepsARivalOut) {
  const std::string beside_a_cache = R"(
time.sleep(20)
if take(10000):
    call('SET', 'cache', 'x', 'EX', 3600)
    inside(); call('DEL', 'cache'))";
  EXPECT_EQ(lock_of("", beside_a_cache), lock_with({"lock"}, "10s"));
  EXPECT_EQ(lock_of("--key 'c*'", beside_a_cache), lock_with({"c*"}, "1h"));
  EXPECT_TRUE(
      refused(locklab("probe --key lokc" + program(beside_a_cache)), {"matches no key", "cache, lock"}));
  EXPECT_EQ(lock_of("", R"(
if call('SET', 'outer', 1, 'NX', 'EX', 7) and take(5000):
    call('SET', 'note', 1)
    inside(); call('DEL', 'outer', 'note'))"),
            lock_with({"lock", "outer"}, "7s"));
  EXPECT_EQ(lock_of("--holders 2", R"(
call('SET', 'seen', 1, 'EX', 99)
call('SET', 'permit:' + TOKEN, 1, 'EX', 8)
if len(call('KEYS', 'permit:*')) <= 2: inside()
call('DEL', 'permit:' + TOKEN))"),
            lock_with({"permit:*"}, "8s"));
}

TEST_F(ProbingKeys, WithNoSuchKeyAForeignReleaseCannotBeJudged) {
  EXPECT_TRUE(exits(3,
                    locklab("probe --runs 2 --faults none --property foreign-release" +
                            program("call('SET', 'lock', TOKEN); inside()")),
                    {"no key keeps a rival out", "--key"}));
}

TEST_F(Probing, ANewcomerWhoAsksAndGivesUpIsStuck) {
  EXPECT_EQ(violated("--clients 1 --runs 4 --faults crash",
                     program("if not call('EXISTS', 'lock') and call('SETNX', 'lock', TOKEN): inside()")),
            "stuck");
}

TEST_F(Probing, BuyersWhomTheLocksOwnScriptFindsSoldOutAreNotStuck) {
  EXPECT_EQ(violated("--clients 2 --runs 8 --faults crash", program(R"py(
call('SETNX', 'stock', 1)
if call('EVAL', "return redis.call('GET', 'stock') ~= '0' and redis.call('SET', KEYS[1], ARGV[1], 'NX', 'EX', 30)", 1, 'lock', TOKEN):
    inside(lambda: (call('DECR', 'stock'), call('SET', 'order:' + TOKEN, 1))))py")),
            "");
}

TEST_F(Probing, ALockThatExpiresCanStillJam) {
  const std::string flags = "--clients 2 --runs 16 --faults crash --property stuck";
  EXPECT_EQ(violated(flags, program(R"(
if call('EVAL', "local won = redis.call('SETNX', KEYS[1], ARGV[1]) redis.call('EXPIRE', KEYS[1], 30) return won", 1, 'lock', TOKEN):
    inside())")),
            "stuck");
  EXPECT_EQ(violated(flags, program(R"(
listener = Connection(); listener('SUBSCRIBE', 'free')
while not take(): listener.reply()
inside(lambda: time.sleep(5)); call('PUBLISH', 'free', 1))")),
            "stuck");
}

TEST_F(Probing, AReleaseMayTakeSeveralCommandsOrFollowARefusal) {
  const std::string flags = "--clients 2 --runs 16 --property foreign-release --faults ";
  EXPECT_EQ(violated(flags + "pause", program(R"(
if take(): print('enter'); time.sleep(5); print('leave'); call('EXPIRE', 'lock', 9); call('DEL', 'lock'))")),
            "foreign-release");
  EXPECT_EQ(violated(flags + "none", program(R"(
if take(): print('enter'); time.sleep(5); print('leave')
call('DEL', 'lock'))")),
            "foreign-release");
}

TEST_F(Probing, ARestartedServerHasBeenUpForNoTime) {
  EXPECT_EQ(violated("--clients 2 --runs 12 --faults restart --property double-hold", program(R"lua(
GUARDED = """local up = tonumber(redis.call('INFO', 'server'):match('uptime_in_seconds:(%d+)'))
return up > 31 and redis.call('SET', KEYS[1], ARGV[1], 'NX', 'EX', 30)"""
time.sleep(max(0, 1800000033 - time.time()))
if call('EVAL', GUARDED, 1, 'lock', TOKEN): inside(lambda: time.sleep(20)))lua")),
            "");
}

TEST_F(Probing, TheServersAnswerAsRealOnesDo) {
  const Outcome outcome =
      locklab("probe --clients 1 --replicas 2 --runs 3 --faults none --key lock" + program(R"(
redis = Connection(5)
def send(*words): redis.socket.sendall((' '.join(words) + '\r\n').encode())
assert len(redis('ROLE')[2]) == 2
assert redis('CONFIG', 'GET', 'notify-keyspace-events')[1] == ''
redis('CONFIG', 'SET', 'notify-keyspace-events', 'Kx')
send('CLIENT', 'REPLY', 'SKIP'); send('INCR', 'n')
assert redis('INCR', 'n') == 2
send('CLIENT', 'REPLY', 'OFF'); send('INCR', 'n'); send('CLIENT', 'REPLY', 'SKIP'); send('INCR', 'n')
assert redis('CLIENT', 'REPLY', 'ON') == 'OK' and redis('INCR', 'n') == 5
redis('RPUSH', 'list', 'message', 'a', 'b')
redis('SUBSCRIBE', 'a', 'b'); redis.reply()
redis('UNSUBSCRIBE'); redis.reply()
assert redis('LRANGE', 'list', 0, -1) == ['message', 'a', 'b']
redis('HELLO', 3); redis('CLIENT', 'TRACKING', 'ON'); redis('SUBSCRIBE', 'a')
assert redis('LRANGE', 'list', 0, -1) == ['message', 'a', 'b']
redis('UNSUBSCRIBE'); call('DEL', 'list', 'n')
assert redis.reply() == ['invalidate', ['list']]
if take(): inside())"));
  EXPECT_TRUE(exits(0, outcome));
  EXPECT_FALSE(contains(outcome.out, {"died"}));
}

TEST_F(Probing, ASplitBrainBreaksALockThatWaitsForTooFewReplicas) {
  const std::string waits_for_one = program(R"(
redis = Connection()
if redis('SET', 'lock', TOKEN, 'NX', 'PX', 30000) and redis('WAIT', 1, 500) >= 1: inside(lambda: time.sleep(5)))");
  const std::string flags = "--clients 2 --runs 24 --property double-hold --faults split-brain --replicas ";
  EXPECT_EQ(violated(flags + "1", waits_for_one), "");
  EXPECT_EQ(violated(flags + "2", waits_for_one), "double-hold");
  EXPECT_TRUE(exits(0, locklab("report run.json --html run.html")));
  EXPECT_TRUE(contains(read("run.html"), {"the old master lives on"}));
}

TEST_F(Probing, ASnapshotBringsBackALockThatWasReleased) {
  const std::string flags = "--clients 1 --runs 16 --faults restart --property stuck --persistence ";
  const std::string lock = program("if call('SETNX', 'lock', TOKEN): inside(lambda: time.sleep(1))");
  EXPECT_EQ(violated(flags + "none", lock), "");
  EXPECT_EQ(violated(flags + "snapshot", lock), "stuck");
}

}  // namespace
}  // namespace locklab::cli
