#include <csignal>
#include <fstream>
#include <iterator>

#include "model/spec/catalogue.hpp"
#include "real/stress/timings.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

class StressCommand : public Program {
 protected:
  static int violations(const nlohmann::json& result, std::string_view property) {
    for (const nlohmann::json& finding : result["results"]) {
      if (finding["property"] == property) return finding["violations"];
    }
    return -1;
  }

  // Its clients, and the shells and servers beside them.
  static std::vector<int> children_of(int process) {
    const std::string id = std::to_string(process);
    std::ifstream file("/proc/" + id + "/task/" + id + "/children");
    return {std::istream_iterator<int>(file), {}};
  }

  static bool has_stopped_child(int process) {
    return std::ranges::any_of(children_of(process), [](int child) {
      std::string status;
      std::getline(std::ifstream("/proc/" + std::to_string(child) + "/stat"), status);
      return status.find(") T ") != std::string::npos;
    });
  }

  // No lease runs out, however busy the machine is.
  nlohmann::json calm_sale(int code, const std::string& words) const {
    return result_of(code, "stress " + words + " --requests 60 --concurrency 12 --stock 5 --lease 1m");
  }
};

TEST_F(StressCommand, NoLockOversellsAndEachOrderIsARow) {
  const nlohmann::json result =
      result_of(1, "stress none --requests 10000 --stock 20 --faults none --shop shop.db");
  const int orders = result["sale"]["orders"];
  EXPECT_GT(orders, 20);
  EXPECT_EQ(violations(result, "oversell"), orders - 20);
  EXPECT_GT(violations(result, "double-hold"), 0);
  EXPECT_GT(violations(result, "lost-update"), 0);
  int orders_in_series = 0;
  int requests_in_series = 0;
  for (const nlohmann::json& interval : result["sale"]["series"]) {
    orders_in_series += interval["orders"].get<int>();
    requests_in_series += interval["requests"].get<int>();
  }
  EXPECT_EQ(orders_in_series, orders);
  EXPECT_EQ(requests_in_series, 10'000);
  EXPECT_EQ(finish(start("--version", "sqlite3 shop.db 'SELECT count(*) FROM orders' >count")).code, 0);
  EXPECT_EQ(read("count"), std::to_string(orders) + '\n');
}

TEST_F(StressCommand, SoundLockSellsItsStockAndIsNotCalledSafe) {
  EXPECT_TRUE(exits(0,
                    locklab("stress token-lua --requests 10000 --stock 20 --faults none" + noting_server()),
                    {"20 orders; final stock 0", "not-found is no proof",
                     "foreign-release, stuck, no-progress", "\n  locklab test token-lua\n"}));
  EXPECT_TRUE(servers_are_gone());
  EXPECT_TRUE(exits(0, locklab("stress token-lua --requests 1 --users 2 --lang zh"),
                    {"1 笔订单，最终库存 19", "locklab test token-lua --users 2"}));
}

TEST_F(StressCommand, EveryKindOfWaitIsServedWithNoFalseViolation) {
  write("queue.lua", R"(function setup() redis.call('RPUSH', 'baton', 1) end
    function acquire() return redis.call('BLPOP', 'baton', 0) end
    function release() redis.call('MULTI') redis.call('RPUSH', 'baton', 1) redis.call('EXEC') end)");
  for (const char* design :
       {"queue.lua", "redisson", "local-mutex --clients 1", "guarded-decrement --holders 12"})
    EXPECT_EQ(calm_sale(0, design)["sale"]["orders"], 5) << design;
  for (const char* design : {"semaphore", "read-write", "token-wait", "one-order", "db-unique"})
    EXPECT_GT(calm_sale(0, design)["sale"]["requests"]["granted"], 0) << design;
}

TEST_F(StressCommand, TheShopsOwnLocksSellTheStockOnEitherDatabase) {
  for (const std::string database : {" --database sqlite", " --database mariadb"}) {
    for (const char* design : {"for-update", "get-lock --attempts 100"})
      EXPECT_EQ(calm_sale(0, design + database)["sale"]["orders"], 5) << design << database;
    EXPECT_EQ(calm_sale(1, "unique-order" + database)["sale"]["orders"], 1) << database;
  }
}

TEST_F(StressCommand, RowLockMakesOthersWaitAndAnEndedRequestRollsBack) {
  write("rows.lua", R"(function acquire() return true end function release() end
    function request(lock)
      db.begin() db.decrement_if_positive() work()
      if lock.user > 57 then db.commit() end
    end)");
  const nlohmann::json sale = calm_sale(0, "rows.lua")["sale"];
  EXPECT_EQ(sale["orders"], 3);
  EXPECT_EQ(sale["stock"], 2);
  EXPECT_EQ(violations(calm_sale(1, "guarded-decrement --users 2 --products 2"), "duplicate-order"), 8);
}

TEST_F(StressCommand, ProcessHasRoomForHundredsOfThreads) {
  write("many.lua", R"(function acquire(lock) spawn(function() sleep(60000) end) return false end
    function release() end)");
  EXPECT_EQ(result_of(0, "stress many.lua --clients 1 --requests 300")["sale"]["requests"]["ended"], 300);
}

TEST_F(StressCommand, HolderThatOutlivesItsLeaseIsCaughtAndADeadOneIsNot) {
  const std::string sale = "stress token-lua --requests 40 --concurrency 6 --lease 300ms --faults ";
  for (const char* fault : {"pause", "slow-work"}) {
    const nlohmann::json result = result_of(1, sale + fault);
    EXPECT_GT(violations(result, "double-hold"), 0);
    EXPECT_GT(violations(result, "lost-update"), 0);
    EXPECT_EQ(result["sale"]["faults"][0]["fault"], fault);
  }
  const nlohmann::json after = result_of(0, sale + "crash,exception")["sale"];
  EXPECT_GT(after["requests"]["lost"], 0);
  EXPECT_EQ(after["requests"]["failed"], 1);
}

TEST_F(StressCommand, FailoverLosesTheLockUnlessItWaitedForTheReplica) {
  const std::string flags = " --faults failover --requests 400 --concurrency 20 --attempts 1 --work 300ms";
  EXPECT_GT(violations(result_of(1, "stress token-lua" + flags + noting_server()), "double-hold"), 0);
  EXPECT_EQ(servers_started(), 3);
  EXPECT_TRUE(servers_are_gone());
  EXPECT_EQ(result_of(0, "stress token-wait" + flags)["sale"]["faults"][0]["node"], 1);
}

TEST_F(StressCommand, LeaseThatZooKeeperWouldNotGrantIsRefused) {
  for (const std::string lease : {"999ms", "61s"})
    EXPECT_TRUE(
        refused(locklab("stress zookeeper --requests 2 --lease " + lease), {"would not grant a session"}));
}

TEST_F(StressCommand, ZooKeeperSessionOfAStoppedClientExpires) {
  const nlohmann::json result =
      result_of(1, "stress zookeeper --requests 20 --concurrency 3 --lease 1s --faults pause");
  EXPECT_GT(violations(result, "double-hold"), 0);
  EXPECT_TRUE(result["real"].contains("zookeeper"));
}

TEST_F(StressCommand, SaleThatStandsStillIsStoppedAndSaysSo) {
  write("never.lua", "function acquire() redis.call('BLPOP', 'nothing', 0) end function release() end");
  EXPECT_TRUE(exits(1, locklab("stress never.lua --requests 7 --lease 10ms"),
                    {"7 requests unfinished", "is jammed"}));
  write("hangs.lua",
        "function acquire(lock) lock.shared = true return true end function release() redis.call('BLPOP', "
        "'nothing', 0) end");
  EXPECT_TRUE(exits(3, locklab("stress hangs.lua --requests 7 --lease 10ms --property double-hold"),
                    {"7 requests unfinished", "not waiting"}));
}

TEST_F(StressCommand, WaitersWhoRenewADeadHoldersKeyAreStuck) {
  const nlohmann::json result = result_of(
      1, "stress '" LOCKLAB_SOURCE_DIR
         "/tests/sim/cases/waiters-renew.lua' --requests 40 --concurrency 6 --lease 400ms --faults crash");
  EXPECT_GT(violations(result, "stuck"), 0);
}

TEST_F(StressCommand, ASaleThatTurnsEverybodyAwayAfterACrashIsStuck) {
  EXPECT_GT(
      violations(result_of(1, "stress setnx --requests 40 --concurrency 6 --lease 200ms --faults crash"),
                 "stuck"),
      0);
}

TEST_F(StressCommand, APauseOutlastsTheDesignsOwnTtl) {
  const auto design = [](const std::string& ttl) {
    return "function acquire(lock) redis.call('SET', 'cache', 1, 'EX', 3600) return redis.call('SET', "
           "'lock', 1, 'NX', 'PX', " +
           ttl + ") end function release() redis.call('DEL', 'lock') end";
  };
  write("own.lua", design("600"));
  const nlohmann::json result =
      result_of(1, "stress own.lua --requests 60 --concurrency 6 --lease 50ms --faults pause");
  EXPECT_GT(violations(result, "double-hold"), 0);
  EXPECT_EQ(result["sale"]["lock_ms"], 600);
  write("long.lua", design("3600000"));
  EXPECT_TRUE(refused(locklab("stress long.lua --faults pause"), {"lives for", "lock.ttl"}));
}

TEST_F(StressCommand, MistakeHasItsFileAndLineHoweverLateItComes) {
  const std::string server = noting_server();
  for (const std::string mistake : {"lock.x.y = 1", "redis.call('SHUTDOWN')", "redis.call('GET')"}) {
    write("late.lua",
          "local n = 0 function release() end\nfunction acquire(lock) n = n + 1\nif n == 50 then " + mistake +
              " end end");
    EXPECT_TRUE(refused(locklab("stress late.lua" + server), {"late.lua:3: "}));
    EXPECT_TRUE(servers_are_gone());
  }
  write("spin.lua",
        "function release() end\nfunction acquire() redis.call('EVAL', 'while true do end', 0) end");
  EXPECT_TRUE(refused(locklab("stress spin.lua"), {"spin.lua:2: "}));
}

TEST_F(StressCommand, WhatASaleCannotDoIsRefusedByName) {
  EXPECT_TRUE(refused(locklab("stress none --faults pause,eviction"), {"the fault eviction"}));
  EXPECT_TRUE(refused(locklab("stress none --property oversell,stuck"), {"cannot judge stuck"}));
  EXPECT_TRUE(refused(locklab("stress none --faults failover --replicas 0"), {"--replicas 1"}));
  EXPECT_TRUE(refused(locklab("stress none --faults crash --clients 1"), {"--clients"}));
  EXPECT_TRUE(refused(locklab("stress none --concurrency 501 --clients 1"), {"at most 500"}));
  write("mine.lua", find_built_in("none").source);
  EXPECT_TRUE(refused(locklab("stress mine.lua --shop mine.lua"), {"would overwrite"}));
}

TEST_F(StressCommand, NothingOutlivesAnInterruptionNotEvenAStoppedClient) {
  const std::string server = noting_server();
  for (const int signal : {SIGINT, SIGKILL}) {
    const int process = start("stress token-lua --faults pause --lease 1m --shop shop.db" + server);
    ASSERT_TRUE(real::eventually([&] { return has_stopped_child(process); }));
    const std::vector<int> children = children_of(process);
    kill(signal == SIGINT ? -process : process, signal);
    EXPECT_EQ(finish(process).code, 128 + signal);
    EXPECT_TRUE(real::eventually(
        [&] { return servers_are_gone() && std::ranges::none_of(children, real::is_running); }));
    EXPECT_TRUE(files().empty());
  }
}

TEST(StressTimings, PercentilesAreByNearestRankAndIntervalsAreRound) {
  std::vector<real::stress::Timed> requests;
  for (int ms = 200; ms > 0; --ms) requests.push_back({Millis{ms}, Millis{ms}});
  StressResult result{.duration = Millis{200}};
  real::stress::add_timings(result, requests, std::array<Micros, 2>{Millis{4}, Millis{5}});
  ASSERT_TRUE(result.latency);
  EXPECT_EQ(result.latency->p50, Millis{100});
  EXPECT_EQ(result.latency->p90, Millis{180});
  EXPECT_EQ(result.latency->p99, Millis{198});
  EXPECT_EQ(result.interval, Millis{5});
  ASSERT_EQ(result.series.size(), 41);
  EXPECT_EQ(result.series[0].requests, 4);
  EXPECT_EQ(result.series[1].orders, 1);
}

}  // namespace
}  // namespace locklab::cli
