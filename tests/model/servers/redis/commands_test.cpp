// The expected replies are those of Redis 7.0.
#include <utility>

#include "model/servers/redis/commands/limits.hpp"
#include "tests/model/servers/redis/fixture.hpp"

namespace locklab {
namespace {

using namespace std::chrono_literals;
using Commands = RedisTest;

constexpr std::string_view kNotInteger = "-ERR value is not an integer or out of range";
constexpr std::string_view kSyntax = "-ERR syntax error";

TEST_F(Commands, StringsAreWrittenReadAndDeletedInAnyLetterCase) {
  expect_commands({{"GET k", "nil"},
                   {"setnx k 1", "1"},
                   {"SetNx k 2", "0"},
                   {"getset k 3", "\"1\""},
                   {"GETSET K 4", "nil"},
                   {"EXISTS k k K none", "3"},
                   {"DEL k k K none", "2"},
                   {"EXISTS k", "0"}});
}

TEST_F(Commands, SetObeysItsConditions) {
  expect_commands({{"SET k 1 XX", "nil"},
                   {"SET k 1 XX GET", "nil"},
                   {"SET k 2 nx get", "nil"},
                   {"SET k 3 NX", "nil"},
                   {"SET k 3 NX GET", "\"2\""},
                   {"SET k 4 XX GET", "\"2\""},
                   {"SET k 5 XX", "+OK"},
                   {"GET k", "\"5\""}});
}

TEST_F(Commands, SetRefusesBadOptionsAndWritesNothing) {
  constexpr std::string_view kBadTime = "-ERR invalid expire time in 'set' command";
  expect_commands({{"SET k v NX XX", kSyntax},
                   {"SET k v EX 1 PX 1", kSyntax},
                   {"SET k v KEEPTTL EX 1", kSyntax},
                   {"SET k v PX", kSyntax},
                   {"SET k v PX x LATER", kSyntax},
                   {"SET k v PX 1.0", kNotInteger},
                   {"SET k v PX 0", kBadTime},
                   {"SET k v PX 9223372036854775807", kBadTime},
                   {"SET k v EXAT 9223372036854776", kBadTime},
                   {"SET k", "-ERR wrong number of arguments for 'set' command"},
                   {"GET k k", "-ERR wrong number of arguments for 'get' command"},
                   {"EXISTS k", "0"}});
}

TEST_F(Commands, OnlyKeepTtlAndCountersKeepATtl) {
  expect_commands({{"SET k 1 EX 1 EX 5", "+OK"},
                   {"SET k 2 KEEPTTL", "+OK"},
                   {"INCR k", "3"},
                   {"PTTL k", "5000"},
                   {"SET k 1", "+OK"},
                   {"PTTL k", "-1"},
                   {"PEXPIRE k 5", "1"},
                   {"GETSET k 2", "\"1\""},
                   {"TTL k", "-1"},
                   {"TTL none", "-2"}});
}

TEST_F(Commands, CountersTakeOnlyPlainIntegersAndDoNotWrap) {
  expect_commands({{"DECR k", "-1"}, {"INCR k", "0"}, {"INCR k", "1"}});
  for (const char* value : {"", " 1", "+1", "01", "-0", "1.0", "9223372036854775808"}) {
    send({"SET", "k", value});
    EXPECT_EQ(run("INCR k"), kNotInteger) << value;
  }
  expect_commands({{"SET k -9223372036854775808", "+OK"},
                   {"DECR k", "-ERR increment or decrement would overflow"},
                   {"INCR k", "-9223372036854775807"}});
}

TEST_F(Commands, KeyIsAliveAtItsTtlAndGoneOneMillisecondLater) {
  run("SET k v PX 100");
  time.elapsed = 100ms;
  EXPECT_EQ(run("PTTL k"), "0");
  time.elapsed = 101ms;
  EXPECT_EQ(keys.entries.size(), 1);
  EXPECT_EQ(run("GET k"), "nil");
  EXPECT_EQ(keys, Keyspace{});
}

TEST_F(Commands, AbsoluteTimesAreReadByTheServersOwnClock) {
  skew = 2s;
  time.elapsed = 1s;
  expect_commands({{"SET k v PXAT 1800000003001", "+OK"},
                   {"PTTL k", "1"},
                   {"SET k v EXAT 1800000010", "+OK"},
                   {"PTTL k", "7000"},
                   {"SET k v PXAT 1800000002999", "+OK"},
                   {"GET k", "nil"}});
}

TEST_F(Commands, TimeIsThatOfTheServersOwnClock) {
  skew = -2s;
  time.elapsed = 3042ms;
  EXPECT_EQ(run("TIME"), R"(["1800000001", "42000"])");
}

// These replies are those of Redis 8.4 and Valkey 9.
TEST_F(Commands, ValueIsComparedBeforeItIsWrittenOrDeleted) {
  expect_commands({{"SET k a IFEQ a", "nil"},
                   {"SET k a IFNE a", "+OK"},
                   {"SET k b IFEQ b GET", "\"a\""},
                   {"SET k b IFEQ a PX 5", "+OK"},
                   {"DELEX k IFEQ a", "0"},
                   {"DELEX k IFNE b", "0"},
                   {"DELIFEQ k a", "0"},
                   {"DELIFEQ k b", "1"}});
  EXPECT_NE(run("SET k v IFEQ a NX").find("servers differ"), std::string::npos);
  EXPECT_TRUE(run("SET k v IFDEQ 0").starts_with("!locklab does not model the Redis option IFDEQ"));
}

TEST_F(Commands, PublishFillsEachInboxOfItsChannel) {
  memory.subscriptions = {{.channel = "c"}, {.channel = "other"}, {.channel = "c"}};
  expect_commands({{"PUBLISH c first", "2"}, {"PUBLISH c second", "2"}, {"PUBLISH none m", "0"}});
  EXPECT_EQ(memory.subscriptions[2].inbox, (Words{"first", "second"}));
  EXPECT_EQ(memory.subscriptions[1].inbox, Words{});
  for (int message = 0; message < 64; ++message) ASSERT_EQ(run("PUBLISH other m"), "1");
  EXPECT_TRUE(run("PUBLISH other m").starts_with("!a subscription to other may have at most 64"));
}

TEST_F(Commands, ExpireObeysItsConditions) {
  expect_commands(
      {{"EXPIRE k 5", "0"},
       {"SET k v", "+OK"},
       {"EXPIRE k 5 XX", "0"},
       {"EXPIRE k 5 GT", "0"},
       {"EXPIRE k 5 lt", "1"},
       {"EXPIRE k 9 NX", "0"},
       {"PEXPIRE k 5000 GT", "0"},
       {"PEXPIRE k 5000 LT", "0"},
       {"PEXPIRE k 5001 XX GT", "1"},
       {"PTTL k", "5001"},
       {"PEXPIRE k 0 GT", "0"},
       {"PEXPIRE k 0", "1"},
       {"EXISTS k", "0"},
       {"EXPIRE k x", kNotInteger},
       {"EXPIRE k x soon", "-ERR Unsupported option soon"},
       {"EXPIRE k 1 GT LT", "-ERR GT and LT options at the same time are not compatible"},
       {"EXPIRE k 1 NX GT", "-ERR NX and XX, GT or LT options at the same time are not compatible"},
       {"EXPIRE k -9223372036854775808", "-ERR invalid expire time in 'expire' command"}});
}

TEST_F(Commands, TtlRoundsHalfUpWithoutAskingForAnExactDistance) {
  for (const std::int64_t left :
       std::initializer_list<std::int64_t>{1, 499, 500, 1499, 1500, 29'499, 30'000, redis::kMaxMillis}) {
    send({"SET", "k", "v", "PX", std::to_string(left)});
    EXPECT_EQ(run("TTL k"), std::to_string((left + 500) / 1000));
    EXPECT_EQ(time.distances, 0);
    EXPECT_LT(time.comparisons, 100);
  }
}

TEST_F(Commands, TimeIsAskedOnlyWhereTheAnswerMatters) {
  const auto questions = [&](std::string_view line) {
    run(line);
    return time.comparisons + time.distances;
  };
  EXPECT_EQ(questions("SET other v NX PX 5"), 0);
  EXPECT_EQ(questions("SET k v NX PX 5"), 0);
  EXPECT_EQ(questions("SET k v PX 5"), 0);
  EXPECT_EQ(questions("SET k v NX PX 5"), 1);
  EXPECT_EQ(questions("PEXPIRE k 9"), 1);
  EXPECT_EQ(questions("GETSET k v"), 1);
  EXPECT_EQ(questions("GET k"), 0);
  EXPECT_EQ(questions("PSETEX k 5 v"), 0);
  EXPECT_EQ(questions("MSET k v"), 0);
  EXPECT_EQ(questions("PEXPIRE k 9"), 0);
  EXPECT_EQ(questions("GETEX k PX 9"), 1);
  EXPECT_EQ(questions("ZADD z 1 a 2 b"), 0);
  EXPECT_EQ(questions("PEXPIRE z 9"), 0);
  EXPECT_EQ(questions("ZADD z 3 a 4 c"), 1);
}

TEST_F(Commands, WritesAndExpiriesAreWhatReplicasReceive) {
  const auto wrote = [&](std::string_view line) {
    run(line);
    return last->wrote;
  };
  EXPECT_FALSE(wrote("DEL k"));
  EXPECT_TRUE(wrote("SET k v"));
  EXPECT_FALSE(wrote("SET k v NX"));
  EXPECT_FALSE(wrote("INCR k"));
  EXPECT_TRUE(wrote("PEXPIRE k 1"));
  EXPECT_FALSE(wrote("GET k"));
  for (const char* line : {"SADD s a", "ZADD z 1 a", "HSETNX h a 1", "HDEL h a", "ZREM z a"}) {
    EXPECT_TRUE(wrote(line)) << line;
    EXPECT_FALSE(wrote(line)) << line;
  }
  EXPECT_TRUE(wrote("PUBLISH c m"));
  time.elapsed = 2ms;
  EXPECT_TRUE(wrote("GET k"));
}

TEST_F(Commands, EveryWayToDeleteAnothersLiveKeyIsNoticed) {
  for (const Words& words : {Words{"DEL", "k"},
                             {"UNLINK", "k"},
                             {"GETDEL", "k"},
                             {"GETEX", "k", "PXAT", "1"},
                             {"DELEX", "k", "IFNE", "w"},
                             {"DELIFEQ", "k", "v"},
                             {"PEXPIREAT", "k", "1800000000000"},
                             {"PEXPIRE", "k", "0"},
                             {"EXPIRE", "k", "-1"},
                             {"SET", "k", "v", "PXAT", "1"},
                             {"EVAL", "redis.call('DEL', 'k') error('later')", "0"}}) {
    const auto victim = [&](RequestId deleter, Millis after) {
      sender = kAlice;
      run("SET k v PX 10");
      sender = deleter;
      run("PEXPIRE k 10");
      time.elapsed += after;
      send(words);
      return foreign_victim();
    };
    EXPECT_EQ(victim(kBob, 10ms), kAlice) << words[0];
    EXPECT_EQ(victim(kBob, 11ms), std::nullopt) << words[0];
    EXPECT_EQ(victim(kAlice, 0ms), std::nullopt) << words[0];
  }
}

TEST_F(Commands, WaiterOutwaitsOnlyAnothersKeyThatItSawAlive) {
  const auto outwaits = [&](RequestId looker, bool is_waiting, std::string_view later) {
    sender = kAlice;
    run("SET k v PX 10");
    sender = looker;
    waiting = is_waiting;
    run("SETNX k w");
    time.elapsed += 11ms;
    run(later);
    return last->outwaited;
  };
  EXPECT_TRUE(outwaits(kBob, true, "SETNX k w"));
  EXPECT_TRUE(outwaits(kBob, true, "SET k w"));
  EXPECT_FALSE(outwaits(kBob, false, "SETNX k w"));
  EXPECT_FALSE(outwaits(kAlice, true, "SETNX k w"));
}

TEST_F(Commands, KeysInAnyOrderMakeTheSameKeyspace) {
  for (const char* line : {"INCR b", "INCR c", "INCR a"}) run(line);
  const Keyspace first = std::exchange(keys, {});
  for (const char* line : {"INCR a", "INCR b", "INCR c"}) run(line);
  EXPECT_EQ(keys, first);
}

TEST_F(Commands, WaitIsReadOrRefused) {
  const auto wait = as_wait({"wait", "2", "50"});
  ASSERT_TRUE(wait);
  EXPECT_EQ(wait->replicas, 2);
  EXPECT_EQ(wait->limit, 50ms);
  for (const Words& other : {Words{"SET", "1", "1"}, {"WAIT", "1"}, {"WAIT", "1", "-1"}, {}}) {
    EXPECT_FALSE(as_wait(other));
  }
  expect_commands({{"WAIT x 1", kNotInteger},
                   {"WAIT 1 x", "-ERR timeout is not an integer or out of range"},
                   {"WAIT 1 -1", "-ERR timeout is negative"}});
}

TEST_F(Commands, LimitsAreMistakesOnlyOncePassed) {
  EXPECT_EQ(send({"SET", "0", std::string(redis::kMaxWordBytes, 'x')}), "+OK");
  EXPECT_TRUE(
      send({"SET", "0", std::string(redis::kMaxWordBytes + 1, 'x')}).starts_with("!an argument of SET"));
  EXPECT_TRUE(run("PEXPIRE 0 100000000000000001").starts_with("!the expiry time"));
  for (std::size_t key = 0; key < redis::kMaxKeys; ++key)
    ASSERT_EQ(send({"SET", std::to_string(key), "v"}), "+OK");
  EXPECT_TRUE(run("INCR more").starts_with("!a Redis node may hold at most 1000 keys"));
  EXPECT_EQ(run("SET 0 again"), "+OK");
}

}  // namespace
}  // namespace locklab
