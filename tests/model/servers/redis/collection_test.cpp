// What only the model records. The replies are compared with real servers in tests/real/differential.
#include "model/servers/redis/commands/limits.hpp"
#include "tests/model/servers/redis/fixture.hpp"

namespace locklab {
namespace {

using namespace std::chrono_literals;

class Collections : public RedisTest {
 protected:
  // Alice has the member a in each collection, and Bob has b after it. Each key has 10 ms to live.
  void share() {
    keys = {};
    sender = kAlice;
    for (const char* line : {"HSET h a 1", "RPUSH l a", "SADD s a", "ZADD z 1 a"}) run(line);
    sender = kBob;
    for (const char* line : {"HSET h b 1", "RPUSH l b", "SADD s b", "ZADD z 2 b"}) run(line);
    for (const char* key : {"h", "l", "s", "z"}) send({"PEXPIRE", key, "10"});
  }

  std::optional<RequestId> victim_of_bob(std::string_view line, Millis after = 0ms) {
    share();
    time.elapsed += after;
    EXPECT_FALSE(run(line).starts_with('-')) << line;
    return foreign_victim();
  }
};

TEST_F(Collections, RemovingAnothersLiveMemberIsNoticed) {
  for (const char* line : {"HDEL h a", "SREM s a", "ZREM z a", "LREM l 0 a", "LTRIM l 1 1", "ZPOPMIN z",
                           "ZREMRANGEBYSCORE z 0 1", "ZREMRANGEBYRANK z 0 0", "DEL h", "PEXPIRE l 0",
                           "SET s v", "SET s v KEEPTTL", "ZINTERSTORE z 1 none", "ZINTERSTORE h 1 z"}) {
    EXPECT_EQ(victim_of_bob(line), kAlice) << line;
    EXPECT_EQ(victim_of_bob(line, 11ms), std::nullopt) << line;
  }
}

TEST_F(Collections, RemovingOnesOwnMemberOrPoppingAListIsNotForeign) {
  for (const char* line :
       {"HDEL h b", "SREM s b", "ZREM z b", "LREM l 0 b", "LTRIM l 0 0", "ZPOPMAX z", "LPOP l 2", "BLPOP l 0",
        "LMOVE l m LEFT LEFT", "ZINTERSTORE z 2 z s", "HINCRBY h a 1"}) {
    EXPECT_EQ(victim_of_bob(line), std::nullopt) << line;
  }
}

TEST_F(Collections, MemberBelongsToWhoeverLastChangedIt) {
  const auto victim = [&](std::string_view change, std::string_view removal) {
    victim_of_bob(change);
    run(removal);
    return foreign_victim();
  };
  EXPECT_EQ(victim("HINCRBY h a 1", "DEL h"), std::nullopt);
  EXPECT_EQ(victim("ZADD z 3 a", "DEL z"), std::nullopt);
  EXPECT_EQ(victim("LMOVE l m LEFT LEFT", "DEL m"), std::nullopt);
  EXPECT_EQ(victim("SADD s a", "DEL s"), kAlice);
  EXPECT_EQ(victim("ZINTERSTORE z 2 z s", "DEL z"), kAlice);
}

TEST_F(Collections, MemberFromSetupHidesNoVictim) {
  share();
  sender = {kSetupClient};
  run("RPUSH l c");
  sender = kBob;
  run("DEL l");
  EXPECT_EQ(foreign_victim(), kAlice);
}

TEST_F(Collections, WaiterOutwaitsOneThatHasAnothersMember) {
  const auto outwaits = [&](std::string_view before) {
    waiting = false;
    victim_of_bob(before);
    waiting = true;
    run("HEXISTS h b");
    time.elapsed += 11ms;
    run("HSET h b 1");
    return last->outwaited;
  };
  EXPECT_TRUE(outwaits("PING"));
  EXPECT_FALSE(outwaits("HDEL h a"));
}

TEST_F(Collections, OnlyATieOfScoresGoesBySpelling) {
  expect_commands({{"SADD s 2 B01-uuid 1 A01-uuid", "4"},
                   {"SMEMBERS s", R"(["2", "B01-uuid", "1", "A01-uuid"])"},
                   {"HSET h b 1 a 1 b 2", "2"},
                   {"HGETALL h", R"(["b", "2", "a", "1"])"},
                   {"ZADD z 1 B01-uuid 2 A01-uuid 3 y 3 x", "4"}});
  EXPECT_FALSE(last->spelled_token);
  run("ZINCRBY z 1 B01-uuid");
  EXPECT_TRUE(last->spelled_token);
  EXPECT_EQ(run("ZRANGE z 0 -1"), R"(["A01-uuid", "B01-uuid", "x", "y"])");
}

TEST_F(Collections, PopBlocksOnlyWithNothingToGiveAndOutsideATransaction) {
  const auto blocks = [&](std::string_view line) {
    run(line);
    return last->blocks_for;
  };
  EXPECT_EQ(blocks("BLPOP l m 1.5"), 1500ms);
  EXPECT_EQ(blocks("BRPOPLPUSH l m 0"), 0ms);
  EXPECT_EQ(blocks("BLPOP l -1"), std::nullopt);
  run("RPUSH m a");
  EXPECT_EQ(blocks("BLPOP l m 1"), std::nullopt);
  expect_commands({{"MULTI", "+OK"}, {"BLPOP l 0", "+QUEUED"}, {"EXEC", "[nil]"}});
  EXPECT_EQ(last->blocks_for, std::nullopt);
  EXPECT_EQ(keys, Keyspace{});
}

TEST_F(Collections, SizeIsAMistakeOnlyOncePassed) {
  for (std::size_t size = 1; size <= redis::kMaxMembers; ++size)
    ASSERT_EQ(run("RPUSH l a"), std::to_string(size));
  EXPECT_TRUE(run("RPUSH l a").starts_with("!the Redis key l may hold at most 1000 members"));
}

}  // namespace
}  // namespace locklab
