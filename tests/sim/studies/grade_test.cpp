#include "sim/studies/grade.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include <nlohmann/json.hpp>
#include "sim/run/replay.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Lab lab_named(std::string_view name) { return parse_lab(std::string(name), find_lab(name).checks, name); }

// The ids of the checks that were tried and lost.
std::string losses(std::string_view name, const std::string& source) {
  const Lab lab = lab_named(name);
  std::string lost;
  for (std::size_t place = 0; const Mark& mark : grade(lab, "mine.lua", source)) {
    if (!mark.earned() && mark.outcome != Mark::Outcome::skipped)
      lost += (lost.empty() ? "" : " ") + lab.checks[place].id;
    if (mark.outcome == Mark::Outcome::mistaken) lost += '!';
    ++place;
  }
  return lost;
}

std::string solution(std::string_view name) {
  const std::string path = LOCKLAB_SOURCE_DIR "/course/solutions/" + std::string(name) + ".lua";
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

// Each is a change to the token lock, and the checks that it loses.
void expect_losses(std::string_view lab, const char* of_starter,
                   std::initializer_list<std::pair<std::string, const char*>> answers) {
  EXPECT_EQ(losses(lab, solution(lab)), "");
  EXPECT_EQ(losses(lab, std::string(find_lab(lab).starter)), of_starter);
  for (const auto& [changes, lost] : answers)
    EXPECT_EQ(losses(lab, token_lock_with(changes).source), lost) << changes;
}

const std::string kDelete = " function release(lock) redis.call('DEL', lock.key) end";
const std::string kNoTtl =
    " function take(lock) lock.token = uuid() return redis.call('SETNX', lock.key, lock.token) == 1 end "
    "acquire = take ";

TEST(Grade, FirstSteps) {
  expect_losses(
      "first-steps", "excludes last-item",
      {{"", ""},
       {"function acquire(l) return redis.call('SETNX', l.key, 1) end" + kDelete, "excludes! last-item!"},
       {"function acquire(l) return redis.call('SETNX', l.key, 1) == 0 end" + kDelete, "grants"}});
}

TEST(Grade, Cancellation) {
  const auto undoing = [](const std::string& undo) {
    return "function acquire(l) local ok, won = pcall(take, l) if not ok then " + undo +
           " end return ok and won end";
  };
  expect_losses("cancellation", "frees",
                {{undoing("release(l)"), ""},
                 {undoing(""), "frees"},
                 {undoing("redis.call('DEL', l.key)"), "undoes-its-own"}});
}

TEST(Grade, AReleaseThatTheDesignCallsItselfIsJudgedToo) {
  const Lab lab = parse_lab("own", R"({"checks": [
      {"id": "own", "points": 1, "scenario": {"faults": "none", "clients": 2}, "holds": ["foreign-release"]}]})",
                            "own.json");
  const std::string undoing = "function acquire(l) return take(l) or release(l) and false end";
  EXPECT_TRUE(grade(lab, "a.lua", token_lock_with(undoing).source).at(0).earned());
  EXPECT_FALSE(grade(lab, "a.lua", token_lock_with(undoing + kDelete).source).at(0).earned());
}

TEST(Grade, SplitBrain) {
  const auto confirming = [](const std::string& fence) {
    return "function acquire(l) l.token = uuid() local got = redis.pipeline({'SET', l.key, l.token, 'NX', "
           "'PX', l.ttl}, "
           "{'WAIT', l.replicas, 1000}) if not got[1] or got[2] < l.replicas then return false end " +
           fence + " return true end";
  };
  expect_losses(
      "split-brain", "split-brain both",
      {{confirming(""), "pause both"}, {confirming("l.fence = redis.call('INCR', 'fence')"), "both"}});
}

TEST(Grade, Isolation) {
  const std::string starter(find_lab("isolation").starter);
  EXPECT_EQ(losses("isolation", solution("isolation")), "");
  EXPECT_EQ(losses("isolation", starter), "stock one-order");
  EXPECT_EQ(
      losses("isolation",
             starter + " function purchase() if db.orders() == 0 then db.decrement_if_positive() end end"),
      "one-order");
  EXPECT_EQ(losses("isolation", solution("isolation") + " function release() end"), "sells");
}

TEST(Grade, Expiry) {
  expect_losses(
      "expiry", "crash lost-reply",
      {{"function acquire(l) return redis.call('set', l.key, 1, 'ex', l.ttl // 1000, 'nx') end" + kDelete,
        ""},
       {kNoTtl + "function acquire(l) return take(l) and redis.call('PEXPIRE', l.key, l.ttl) end",
        "crash lost-reply"},
       {"function acquire(l) return redis.call('SET', l.key, 1, 'NX', 'PX', 1000) end" + kDelete, "excludes"},
       {"function acquire(l) return redis.call('SET', l.key, 1, 'PX', l.ttl) end" + kDelete, "excludes"},
       {"function acquire(l) return redis.call('SET', l.key, 1, 'XX', 'PX', l.ttl) end" + kDelete, "grants"},
       {"function acquire(l) return take(l) and redis.call('INCR', 'n') and redis.call('EXPIRE', 'n', 3600) "
        ">= 0 end",
        ""},
       {"function acquire(l) l.ttl = 60000 return take(l) end", ""},
       {"function acquire(l) l.ttl = 64000 return take(l) end", "crash lost-reply"},
       {"function release() end", "grants"}});
}

TEST(Grade, Ownership) {
  const auto naming = [](const std::string& token) {
    return "function acquire(l) l.token = " + token +
           " return redis.call('SET', l.key, l.token, 'NX', 'PX', l.ttl) end";
  };
  expect_losses(
      "ownership", "slow-work threads pause",
      {{R"(function release(l)
            redis.call('WATCH', l.key)
            if redis.call('GET', l.key) ~= l.token then return redis.call('UNWATCH') end
            redis.call('MULTI') redis.call('DEL', l.key) redis.call('EXEC')
          end)",
        ""},
       {"function release(l) if redis.call('GET', l.key) == l.token then redis.call('DEL', l.key) end end",
        "slow-work threads pause"},
       {naming("'mine'"), "slow-work threads pause"},
       {naming("thread_id()"), "slow-work pause"},
       {"me = uuid() " + naming("me"), "threads"},
       {kNoTtl, "crash"}});
}

TEST(Grade, GoingRoundAcquireEarnsNothingForExclusion) {
  const Lab lab = parse_lab("own", R"({"harness": "own_calling_code = true", "checks": [
      {"id": "excludes", "points": 1, "scenario": {"faults": "none", "clients": 2}, "holds": ["double-hold"]}]})",
                            "own.json");
  EXPECT_TRUE(grade(lab, "a.lua", token_lock_with("").source).at(0).earned());
  EXPECT_FALSE(grade(lab, "a.lua", token_lock_with("function request() work() end").source).at(0).earned());
}

TEST(Grade, Renewal) {
  const auto renewing = [](const std::string& loop) {
    return R"lua(function renew(l) return redis.call('EVAL',
        "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('PEXPIRE', KEYS[1], ARGV[2])", 1, l.key, l.token, l.ttl) end )lua"
           "function acquire(l) if not take(l) then return false end spawn(function() " +
           loop + " end) return true end";
  };
  expect_losses("renewal", "slow-work",
                {{renewing("repeat sleep(l.ttl / 2) until not renew(l)"), ""},
                 {renewing("repeat sleep(l.ttl) until not renew(l)"), "slow-work"},
                 {renewing("sleep(l.ttl / 2) renew(l)"), "slow-work"},
                 {renewing("repeat sleep(l.ttl / 2) until not renew(l)") + kDelete, "pause"},
                 {"function acquire(l) l.ttl = 100 * l.ttl return take(l) end", "slow-work crash"},
                 {renewing("while redis.call('GET', l.key) == l.token do redis.call('PEXPIRE', l.key, l.ttl) "
                           "sleep(l.ttl / 2) end"),
                  "own-key"},
                 {renewing("repeat sleep(l.ttl / 2) until l.done or not redis.call('SET', l.key, l.token, "
                           "'XX', 'PX', l.ttl)") +
                      " function release(l) l.done = true give(l) end",
                  "no-overwrite"},
                 {kNoTtl, "crash"}});
}

TEST(Grade, Failover) {
  const auto confirming = [](const std::string& test) {
    return "function acquire(l) return take(l) and " + test + " end";
  };
  const auto in_pipeline = [](const std::string& ttl, const std::string& enough) {
    return "function acquire(l) l.token = uuid() local r = redis.pipeline({'SET', l.key, l.token, 'NX'" +
           ttl + "}, {'WAIT', l.replicas, 50}) return r[1] and r[2] >= " + enough + " end";
  };
  expect_losses("failover", "failover replicas",
                {{in_pipeline(", 'PX', l.ttl", "l.replicas"), ""},
                 {in_pipeline(", 'PX', l.ttl", "l.replicas // 2 + 1"), "replicas"},
                 {in_pipeline(", 'PX', l.ttl", "l.replicas and r[2] == 1"), "replicas! grants-again"},
                 {in_pipeline(", 'PX', l.ttl", "0"), "failover replicas"},
                 {in_pipeline("", "l.replicas"), "recovers crash"},
                 {confirming("redis.call('WAIT', 1, 50) > 0"), "failover replicas"},
                 {confirming("redis.call('WAIT', 1, 50) ~= nil"), "failover replicas"},
                 {confirming("redis.call('WAIT', 1, 50)"), "failover! replicas recovers!"},
                 {confirming("redis.call('WAIT', 0, 50) >= 0"), "failover replicas"},
                 {confirming("redis.call('GET', l.key) == l.token"), "failover replicas"},
                 {confirming("redis.call('WAIT', 2, 50) == 2"), "grants"}});
}

TEST(Grade, Fencing) {
  const auto fenced = [](const std::string& fence) {
    return "function acquire(l) if take(l) then l.fence = " + fence + " return true end end";
  };
  expect_losses("fencing", "slow-work pause",
                {{fenced("redis.call('INCRBY', 'n', 10)"), ""},
                 {fenced("1"), "slow-work pause"},
                 {fenced("redis.call('DECR', 'n')"), "sells"},
                 {fenced("tonumber(redis.call('GET', 'n')) or 0"), "slow-work pause"},
                 {fenced("redis.call('INCR', 'n') redis.call('PEXPIRE', 'n', l.ttl)"), "slow-work pause"},
                 {kNoTtl, "crash"}});
}

TEST(Grade, OneOrder) {
  const std::string by_user = " function acquire(l) l.key = 'u' .. l.user return take(l) end ";
  const std::string counting =
      " function purchase() if db.orders() == 0 then work() db.decrement_if_positive() end end ";
  expect_losses(
      "one-order", "one-order",
      {{counting, ""},
       {by_user, "one-order"},
       {by_user + "function purchase() if db.orders() == 0 and db.stock() > 0 then db.decrement() end end",
        "last-item"},
       {counting +
            "local m = mutex() function acquire() m:lock() return true end function release() m:unlock() end",
        "excludes"},
       {counting + kNoTtl, "crash"},
       {counting + by_user + kDelete +
            " function request(l) if acquire(l) then pcall(purchase, l) end release(l) end",
        "excludes"},
       {counting + by_user +
            "function request(l) if not acquire(l) then return end local _ <close> = setmetatable({}, "
            "{__close = function() release(l) end}) purchase(l) end",
        ""},
       {"function purchase() end", "sells"}});
}

class GradeAnswer : public ::testing::TestWithParam<std::array<const char*, 3>> {};

TEST_P(GradeAnswer, LosesJustWhatItGetsWrong) {
  const auto [file, lab, lost] = GetParam();
  const std::string path = LOCKLAB_SOURCE_DIR "/tests/sim/studies/marks/" + std::string(file) + ".lua";
  EXPECT_EQ(losses(lab, (std::ostringstream() << std::ifstream(path).rdbuf()).str()), lost);
}

INSTANTIATE_TEST_SUITE_P(Grade, GradeAnswer,
                         ::testing::ValuesIn(std::vector<std::array<const char*, 3>>{
                             {"blind-renewal", "renewal", "own-key"},
                             {"counting-watchdog", "renewal", ""},
                             {"defeats-the-search", "ownership", "slow-work threads pause crash"},
                             {"endless-watchdog", "renewal", "stops"},
                             {"hundred-tries", "ownership", ""},
                             {"month-long-lease", "expiry", "crash lost-reply"},
                             {"no-finally", "one-order", "frees"},
                             {"no-lock", "one-order", "sells"},
                             {"one-replica", "failover", "failover replicas"}}),
                         [](const auto& tried) {
                           std::string name = tried.param[0];
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(Grade, AnInvariantSeesTtlsWritersThreadsAndEndings) {
  const auto reaches = [](const std::string& goal, const char* faults = "none") {
    const nlohmann::json check = {
        {"id", "a"}, {"points", 1}, {"reaches", goal}, {"scenario", {{"faults", faults}, {"clients", 2}}}};
    const Lab lab = parse_lab("own", nlohmann::json{{"checks", {check}}}.dump(), "own.json");
    return grade(lab, "a.lua", solution("renewal")).at(0).earned();
  };
  EXPECT_TRUE(reaches("(world.ttls.lock or 0) == 30000"));
  EXPECT_FALSE(reaches("(world.ttls.lock or 0) > 30000"));
  EXPECT_TRUE(reaches("world.inside[1] and world.writers.lock[1] == world.inside[1].request"));
  EXPECT_FALSE(reaches("world.inside[1] and world.touchers.lock ~= world.inside[1].request"));
  EXPECT_TRUE(reaches("world.threads[1] and world.threads[1].outlived > 9000"));
  EXPECT_FALSE(reaches("world.threads[1] and world.threads[1].outlived > 11000"));
  for (const auto& [ending, fault] : {std::pair("raised", "exception"), {"crashed", "crash"}}) {
    const std::string goal = "world.requests[1] and world.requests[1].ended == '" + std::string(ending) + "'";
    EXPECT_TRUE(reaches(goal, fault));
    EXPECT_FALSE(reaches(goal));
  }
}

TEST(Grade, TheSolutionsAreProved) {
  for (const BuiltInLab& entry : built_in_labs()) {
    for (const Mark& mark : grade(lab_named(entry.name), "mine.lua", solution(entry.name)))
      EXPECT_EQ(mark.outcome, Mark::Outcome::passed) << entry.name;
  }
}

TEST(Grade, ALockThatNeverOrAlwaysGrantsEarnsUnderHalf) {
  for (const BuiltInLab& entry : built_in_labs()) {
    const Lab lab = lab_named(entry.name);
    EXPECT_EQ(lab.points(), 100);
    for (const std::string answer : {"true", "false"}) {
      int score = 0;
      const std::string source = "function acquire() return " + answer + " end function release() end";
      for (std::size_t place = 0; const Mark& mark : grade(lab, "mine.lua", source))
        score += lab.checks[place++].points * (mark.earned() ? 1 : 0);
      EXPECT_LT(score, 50) << entry.name << ' ' << answer;
    }
  }
}

TEST(Grade, ASubmissionCannotChangeWhatItIsJudgedBy) {
  for (const std::string trick :
       {"design = {work = '0s', budget = 0, clients = 1}", "function purchase() end",
        "function request() end", "function work() end",
        "function acquire(l) local won = take(l) l.shared = true return won end",
        "function acquire(l) l.key = 'lock' local won = take(l) l.held, l.key = l.key, uuid() return won end "
        "function release(l) l.key = l.held give(l) end",
        "function acquire(l) l.early = true spawn(function() sleep(5) release(l) l.early = false end) return "
        "take(l) end "
        "function release(l) if l.early and thread_id() > 1 then return end give(l) end"})
    EXPECT_EQ(losses("renewal", token_lock_with(trick).source), "slow-work") << trick;
  EXPECT_EQ(losses("fencing", token_lock_with("db.sell = function() end").source), "slow-work pause");
  EXPECT_EQ(losses("fencing", token_lock_with("function setup() db.sell(0) end").source), "grants!");
}

TEST(Grade, ALostMarksCounterexampleStandsAlone) {
  const std::string source = token_lock_with("function purchase() end").source;
  const Result result = grade(lab_named("renewal"), "mine.lua", source).at(2).result.value();
  const Trace saved = parse_trace(trace_text(first_violation(result)->counterexample.value()), "saved");
  EXPECT_EQ(replay(saved).trace.property, Property::double_hold);
}

TEST(Grade, ABadLabNamesWhatIsWrong) {
  const auto reading = [](const char* text) { return [text] { parse_lab("x", text, "x.json"); }; };
  using ::testing::HasSubstr;
  using ::testing::ThrowsMessage;
  EXPECT_THAT(reading(R"({"check": []})"), ThrowsMessage<InputError>(HasSubstr("did you mean checks?")));
  EXPECT_THAT(reading(R"({"checks": [{"id": "a", "points": "1", "holds": "stuck"}]})"),
              ThrowsMessage<InputError>(HasSubstr("checks[0]: points must be")));
  EXPECT_THAT(reading(R"({"checks": [{"id": "a", "points": 1, "reaches": "world.orders ="}]})"),
              ThrowsMessage<InputError>(HasSubstr("harness")));
}

}  // namespace
}  // namespace locklab::testing
