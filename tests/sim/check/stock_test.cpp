#include <gmock/gmock.h>

#include "sim/check/check.hpp"
#include "sim/run/replay.hpp"
#include "sim/survey/stock_in_text.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// The stock of the counterexample, or -1 where the property holds.
int stock_that_breaks(const Design& design, Settings flags, const CheckOptions& options = {}) {
  flags.insert({{"property", "oversell"}, {"faults", "none"}});
  const Finding finding = check(design, scenario_of(design, flags), options).findings.at(0);
  EXPECT_NE(finding.verdict, Verdict::unknown);
  if (!finding.counterexample) return -1;
  EXPECT_FALSE(finding.counterexample->scenario.any_stock);
  EXPECT_EQ(replay(*finding.counterexample).trace.property, finding.property);
  return finding.counterexample->scenario.stock;
}

TEST(Stock, OversellThatNeedsAFirstSaleIsFound) {
  const Design late_delete = design_of(R"(
    function acquire()
      while not redis.call('SET', 'k', '', 'NX', 'EX', 30) do sleep(20) end
      return true
    end
    function release() redis.call('DEL', 'k') end)");
  EXPECT_EQ(stock_that_breaks(late_delete, {{"faults", "delay"}}), 2);
  EXPECT_EQ(stock_that_breaks(late_delete, {{"faults", "delay"}, {"stock", "1"}}), -1);
}

TEST(Stock, LoneRequestOversellsAnEmptyShop) {
  const Design design = token_lock_with("function purchase() if db.stock() >= 0 then db.decrement() end end");
  EXPECT_EQ(stock_that_breaks(design, {{"clients", "1"}}), 0);
}

TEST(Stock, DesignThatHandlesTheStockGetsEveryOne) {
  const std::string source =
      "function purchase() if db.stock() == 2 then for _ = 1, 3 do db.decrement() end end end";
  EXPECT_EQ(stock_that_breaks(token_lock_with(source), {}), 2);
  EXPECT_EQ(stock_that_breaks(token_lock_with("design = {stock = 3} " + source), {}), -1);
}

int stock_of_double_hold(const std::string& changes) {
  return stock_that_breaks(token_lock_with(changes), {{"clients", "2"}, {"property", "double-hold"}});
}

TEST(Stock, ANumberThatTheTextComparesItWithIsCovered) {
  const auto with_back_door = [](const std::string& test) {
    return stock_of_double_hold(
        "local HOT = 40\nfunction acquire(lock)\nif take(lock) then return true end\n"
        "local left, unused = db.stock()\nlocal items = left\nreturn random(1000) == 777 and " +
        test + "\nend");
  };
  EXPECT_EQ(with_back_door("items > 10"), 11);
  EXPECT_EQ(with_back_door("5 == items"), 5);
  EXPECT_EQ(with_back_door("items % 10 == 9"), 9);
  EXPECT_EQ(with_back_door("items >= 10 and items <= 20"), 10);
  EXPECT_EQ(with_back_door("items >= HOT"), 40);
  EXPECT_EQ(with_back_door("items < 0"), -1);
}

TEST(Stock, OneThatAFunctionOrAScriptComparesItWithIsCovered) {
  const auto with_back_door = [](const std::string& helpers, const std::string& test) {
    return stock_of_double_hold(helpers +
                                "\nfunction acquire(lock)\nif take(lock) then return true end\nif " + test +
                                " then\nreturn true\nend\nend");
  };
  EXPECT_EQ(with_back_door("local function is_lucky(n)\nreturn n == 7\nend", "is_lucky(db.stock())"), 7);
  EXPECT_EQ(with_back_door("local function same(a, b)\nreturn a == b\nend", "same(db.stock(), 12)"), 12);
  EXPECT_EQ(with_back_door("local function left()\nreturn db.stock()\nend", "left() == 9"), 9);
  EXPECT_EQ(with_back_door("local LUCKY = [[\nreturn tonumber(ARGV[1]) == 15 and 1\n]]",
                           "redis.call('EVAL', LUCKY, 0,\ndb.stock())"),
            15);
  EXPECT_EQ(with_back_door("local cfg = {at = 37}", "db.stock() == cfg.at"), 37);
  EXPECT_EQ(with_back_door("local lucky = {[21] = true}", "lucky[db.stock()]"), 21);
  EXPECT_EQ(with_back_door("", "tostring(db.stock()) == '44'"), 44);
  EXPECT_EQ(with_back_door("local TOTAL = 100", "TOTAL - db.stock() == 10"), 90);
  EXPECT_EQ(with_back_door("", "db.stock() - 20 == 17"), 37);
  EXPECT_EQ(with_back_door("", "db.stock() // 10 == 7"), 70);
}

TEST(Stock, NumbersThatItNeverMeetsAddNoSearch) {
  const Design design = design_of(R"(
    function purchase()
      pcall(function()
        local left = db.stock()
        log('left: ' .. tostring(left))
        if (left > 0) then db.sell(math.max(0, left - 1)) end
      end)
    end
    function acquire()
      if redis.call('PTTL', 'k') > 500 then return false end
      return redis.call('SET', 'k', '', 'NX')
    end
    function release() redis.call('DEL', 'k') end)");
  EXPECT_THAT(numbers_beside_stock(design), ::testing::ElementsAre(0, 1));
}

TEST(Stock, OneThatChangesATtlADrawOrOnlyARivalsWayIsCovered) {
  const std::string hidden = "local function is_hot(items)\nreturn items > 10\nend\nfunction acquire(lock)\n";
  EXPECT_EQ(
      stock_of_double_hold(hidden + "if is_hot(db.stock()) then lock.ttl = 5000 end return take(lock) end"),
      11);
  EXPECT_EQ(
      stock_of_double_hold(hidden + "return is_hot(db.stock()) and random(4) == 1 + 2 or take(lock) end"),
      11);
  EXPECT_EQ(stock_of_double_hold(hidden + "return take(lock) or is_hot(db.stock()) end"), 11);
  EXPECT_GT(
      stock_of_double_hold(
          "function acquire(lock)\nlocal shorten = function(by) lock.ttl = math.max(1, lock.ttl - by) end\n"
          "shorten(db.stock())\nreturn take(lock) end"),
      10'000);
}

TEST(Stock, SkippingStocksChangesNoVerdictOfTheDefaultPurchase) {
  for (const char* name : {"token-lua", "fencing", "fencing-writes", "set-nx-px", "none"}) {
    for (const char* faults : {"pause", "delay"}) {
      const Design design = built_in(name);
      const Scenario scenario = scenario_of(design, {{"faults", faults},
                                                     {"attempts", "1"},
                                                     {"latency", "0ms"},
                                                     {"property", "double-hold,oversell,foreign-release"}});
      Properties violated;
      for (const int stock : scenario.stocks()) {
        for (const Finding& finding : check(design, scenario.with_stock(stock)).findings) {
          if (finding.verdict == Verdict::violated) violated.add(finding.property);
        }
      }
      for (const Finding& finding : check(design, scenario).findings) {
        EXPECT_EQ(finding.verdict, violated.has(finding.property) ? Verdict::violated : Verdict::holds)
            << name << ' ' << faults << ' ' << locklab::name(finding.property);
      }
    }
  }
}

// Its search of the smallest stock is put off.
TEST(Stock, SearchThatIsTooLargeToMakeTwiceStillShowsTheLastItem) {
  const Design design = built_in("watchdog");
  const Scenario scenario =
      scenario_of(design, {{"faults", "pause,crash,failover"}, {"property", "oversell,foreign-release"}});
  const Result result = check(design, scenario);
  EXPECT_EQ(result.findings.at(0).counterexample.value_or(Trace{}).scenario.stock, 1);
  EXPECT_EQ(result.findings.at(0).verdict, Verdict::violated);
  EXPECT_EQ(result.findings.at(1).verdict, Verdict::holds);
  EXPECT_LT(result.stats.states, check(design, scenario.with_stock(1)).stats.states +
                                     check(design, scenario.with_stock(3)).stats.states);
}

TEST(Stock, LineIsDeadOnlyIfNoStockRunsIt) {
  const Design design = design_of(
      "function acquire() return true end function release() end function purchase()\n"
      "local stock = db.stock()\nif stock == 0 then\nlog(0)\nend\nif stock == 2 then\nlog(2)\nend\n"
      "if stock == -1 then\nlog(3)\nend end");
  const Scenario scenario =
      scenario_of(design, {{"clients", "2"}, {"faults", "none"}, {"property", "oversell"}});
  EXPECT_EQ(check(design, scenario).dead_lines, std::vector{10});
}

TEST(Stock, LimitOnStatesIsForAllStocksTogether) {
  const Design design = built_in("token-lua");
  const Scenario scenario = scenario_of(design, {{"faults", "crash"}, {"property", "double-hold"}});
  const std::uint64_t states = std::max(check(design, scenario.with_stock(1)).stats.states,
                                        check(design, scenario.with_stock(3)).stats.states);
  EXPECT_EQ(check(design, scenario, {.max_states = states}).findings.at(0).verdict, Verdict::unknown);
  EXPECT_EQ(check(design, scenario, {.max_states = 2 * states}).findings.at(0).verdict, Verdict::holds);
}

TEST(Stock, VerdictIsToldOnceAndOnlyWhenNoStockCanChangeIt) {
  const Design design = token_lock_with(
      "function purchase() if db.stock() == 2 then for _ = 1, 3 do db.decrement() end end end");
  std::vector<std::pair<Property, Verdict>> told;
  check(design,
        scenario_of(design, {{"clients", "2"}, {"faults", "none"}, {"property", "double-hold,oversell"}}),
        {.settled = [&](const Finding& finding) { told.emplace_back(finding.property, finding.verdict); }});
  EXPECT_THAT(told, ::testing::ElementsAre(std::pair(Property::oversell, Verdict::violated),
                                           std::pair(Property::double_hold, Verdict::holds)));
}

}  // namespace
}  // namespace locklab::testing
