#include <functional>
#include <utility>

#include "model/servers/redis/commands/limits.hpp"
#include "tests/model/servers/redis/fixture.hpp"

namespace locklab {
namespace {

using namespace std::chrono_literals;

class Transactions : public RedisTest {
 protected:
  // Whether Alice, who watches k, can still commit after this.
  bool survives(const std::function<void()>& meanwhile) {
    sender = kAlice;
    run("WATCH k");
    run("MULTI");
    sender = kBob;
    meanwhile();
    sender = kAlice;
    return run("EXEC") == "[]";
  }
};

TEST_F(Transactions, WatchNoticesWritesExpiryAndEviction) {
  run("SET k v PX 10");
  EXPECT_TRUE(survives([&] { run("SETNX k w"); }));
  EXPECT_FALSE(survives([&] { run("PEXPIRE k 10"); }));
  EXPECT_TRUE(survives([&] { time.elapsed = 10ms; }));
  EXPECT_FALSE(survives([&] { time.elapsed = 11ms; }));
  EXPECT_TRUE(survives([&] { run("GET k"); })) << "it had expired before WATCH";
  EXPECT_FALSE(survives([&] { run("SADD k a"); }));
  EXPECT_TRUE(survives([&] { evict(keys, memory, "other"); }));
  EXPECT_FALSE(survives([&] { evict(keys, memory, "k"); }));
  EXPECT_EQ(keys, Keyspace{});
}

TEST_F(Transactions, SessionLastsOnlyWhileItIsNeeded) {
  expect_commands({{"WATCH k", "+OK"}, {"UNWATCH", "+OK"}, {"EXEC", "-ERR EXEC without MULTI"}});
  EXPECT_EQ(memory, ServerMemory{});
  expect_commands({{"MULTI", "+OK"}, {"INCR k", "+QUEUED"}, {"DISCARD", "+OK"}});
  EXPECT_EQ(memory, ServerMemory{});
  expect_commands({{"MULTI", "+OK"}, {"INCR k", "+QUEUED"}, {"WAIT 0 0", "+QUEUED"}, {"EXEC", "[1, 0]"}});
  EXPECT_EQ(memory, ServerMemory{});
}

TEST_F(Transactions, SessionsInAnyOrderMakeTheSameMemory) {
  const auto after = [&](RequestId first, RequestId second) {
    for (const RequestId each : {first, second}) {
      sender = each;
      run("MULTI");
    }
    return std::exchange(memory, {});
  };
  EXPECT_EQ(after(kAlice, kBob), after(kBob, kAlice));
}

TEST_F(Transactions, EndlessOneIsAMistake) {
  for (std::size_t key = 0; key < redis::kMaxQueued; ++key)
    ASSERT_EQ(send({"WATCH", std::to_string(key)}), "+OK");
  EXPECT_TRUE(run("WATCH more").starts_with("!a connection may WATCH at most 1000 keys"));
  run("MULTI");
  for (std::size_t count = 0; count < redis::kMaxQueued; ++count) ASSERT_EQ(run("PING"), "+QUEUED");
  EXPECT_TRUE(run("PING").starts_with("!a transaction may have at most 1000 commands"));
}

}  // namespace
}  // namespace locklab
