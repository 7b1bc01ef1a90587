#include "tests/support/invented.hpp"

#include <fmt/core.h>

#include <array>
#include <random>

namespace locklab::testing {
namespace {

constexpr std::string_view kScripts = R"(
local UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0"
local RENEW = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end return 0"
local TIMED = "if redis.call('EXISTS', KEYS[1]) == 1 then return redis.call('PTTL', KEYS[1]) end redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) return false"
local FENCED = "if redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return redis.call('INCR', 'n') end"
)";

class Inventor {
 public:
  explicit Inventor(std::uint64_t seed) : bits_(seed) {}

  Invention invent() {
    Invention made{std::string(kScripts), scenario()};
    // One after the other, since the order in which arguments are evaluated is open.
    made.source += fmt::format("local function lease(lock) return {} end\n", lease());
    made.source += fmt::format("local function name(lock) return {} end\n", name());
    const auto [taking, giving] = bits_() % 4 == 0 ? matched_pair() : std::array{take(), give()};
    made.source += fmt::format("local function take(lock, node)\n  {}\nend\n", taking);
    made.source += fmt::format("local function give(lock, node)\n  {}\nend\n", giving);
    made.source += fmt::format("local function confirm(lock, elapsed)\n  {}\nend\n", confirm());
    made.source += fmt::format("local function guard(lock)\n  {}\nend\n", guard());
    made.source += R"(
local function give_all(lock) for _, node in ipairs(nodes) do give(lock, node) end end
local function try(lock)
  local elapsed, votes = stopwatch(), 0
  lock.token = name(lock)
  for _, node in ipairs(nodes) do votes = votes + (take(lock, node) and 1 or 0) end
  if votes > #nodes // 2 and confirm(lock, elapsed) then
    guard(lock)
    return true
  end
  if votes > 0 then give_all(lock) end
end
function release(lock)
  lock.over = true
  give_all(lock)
end
)";
    made.source += fmt::format("function acquire(lock)\n  {}\nend\n", retry());
    made.source += purchase();
    made.source += invariant();
    return made;
  }

 private:
  std::string any(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[bits_() % choices.size()]);
  }

  Settings scenario() {
    Settings flags{{"clients", any({"2", "2", "3"})},
                   {"attempts", any({"1", "2"})},
                   {"latency", any({"0ms", "1ms", "1ms", "1s"})},
                   {"work", any({"20s", "20s", "29.996s", "45s"})},
                   {"faults", bits_() % 5 == 0 ? "none" : fault()}};
    if (flags["faults"] == "restart") {
      flags["persistence"] = any({"none", "everysec", "always"});
      flags["downtime"] = any({"0s", "20.004s", "30s"});
    }
    if (flags["faults"].ends_with("clock") && bits_() % 2 == 0) {
      flags["jump"] = any({"9.996s", "-9.996s", "none"});
      flags["drift"] = any({"0%", "50%"});
    }
    flags["timeout"] = any({"1s", "1s", "9.996s", "60s"});
    if (flags["clients"] == "3") return flags;
    const std::string more = any({"", "", "", "nodes", "threads", "rounds", "replicas", "stock", "budget",
                                  "users", "products", "holders"});
    if (!more.empty()) flags[more] = "2";
    if (more == "threads") flags["clients"] = "1";
    if (more == "budget") flags["faults"] = fault() + "," + any({"crash", "pause", "delay"});
    return flags;
  }

  std::string fault() { return std::string(locklab::name(kFaults.at(bits_() % kFaults.size()))); }

  std::string lease() {
    return any({"lock.ttl", "lock.ttl", "lock.ttl", "lock.work - 1000", "lock.work", "lock.work + 4",
                "lock.work + 5", "lock.work + 7", "lock.ttl // 1000", "lock.ttl * 1000", "2 * lock.ttl + 1"});
  }

  std::string name() { return any({"uuid()", "uuid()", "uuid()", "'me'", "uuid() .. ':' .. thread_id()"}); }

  std::string take() {
    return any({
        "return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))",
        "return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))",
        "return node.try('SET', lock.key, lock.token, 'NX', 'EX', lease(lock) // 1000 + 1)",
        "return node.call('SETNX', lock.key, lock.token) == 1",
        R"(return node.call('SETNX', lock.key, lock.token) == 1
    and node.call('PEXPIRE', lock.key, lease(lock)))",
        R"(local won = node.call('SETNX', lock.key, lock.token) == 1
  if won or node.call('TTL', lock.key) == -1 then node.call('PEXPIRE', lock.key, lease(lock)) end
  return won)",
        R"(if node.call('GET', lock.key) then return false end
  node.call('SET', lock.key, lock.token, 'PX', lease(lock))
  sleep(3)
  return node.call('GET', lock.key) == lock.token)",
        R"(lock.fence = node.call('EVAL', FENCED, 1, lock.key, lock.token, lease(lock))
  return lock.fence)",
        R"(lock.token = tostring(now() + lease(lock))
  if node.call('SETNX', lock.key, lock.token) == 1 then return true end
  local seen = node.call('GET', lock.key)
  return seen and tonumber(seen) < now() and node.call('GETSET', lock.key, lock.token) == seen)",
    });
  }

  // Locks whose release has to fit their acquire.
  std::array<std::string, 2> matched_pair() {
    constexpr auto kPairs = std::to_array<std::array<const char*, 2>>({
        {"return db.insert_lock(lock.key, lock.token)", "db.delete_lock(lock.key, lock.token)"},
        {"db.rollback() db.begin() local won = db.insert_lock(lock.key, lock.token) if not won then "
         "db.rollback() end "
         "return won",
         "db.rollback()"},
        {R"(if zk.create('/' .. lock.key, {ephemeral = true}) then return true end
  local exists, changed = zk.watch('/' .. lock.key)
  if exists then changed(lease(lock)) end)",
         "zk.delete('/' .. lock.key)"},
        {R"(local next, close = node.subscribe('freed')
  local left = node.call('EVAL', TIMED, 1, lock.key, lock.token, lease(lock))
  if left then next(left) end
  close()
  return not left)",
         "node.call('EVAL', UNLOCK, 1, lock.key, lock.token) node.call('PUBLISH', 'freed', 1)"},
        {"return node.call('SETNX', lock.key, 1) == 1 or node.call('BLPOP', 'baton', 10)",
         "node.call('RPUSH', 'baton', 1)"},
        {R"(node.call('WATCH', lock.key)
  if node.call('HLEN', lock.key) > 0 then return not node.call('UNWATCH') end
  node.call('MULTI') node.call('HSET', lock.key, lock.token, 1) node.call('PEXPIRE', lock.key, lease(lock))
  return node.call('EXEC'))",
         "node.call('HDEL', lock.key, lock.token)"},
    });
    const auto& [taking, giving] = kPairs.at(bits_() % kPairs.size());
    return {taking, giving};
  }

  std::string invariant() {
    if (bits_() % 5 != 0) return "";
    return fmt::format("function invariant(world) return {} end\n",
                       any({"#world.inside == 0 or next(world.keys)",
                            "#world.inside > 0 or world.orders == 0 or not world.keys.lock",
                            "world.stock >= 0 and #world.inside < 3"}));
  }

  std::string give() {
    return any({
        "node.call('EVAL', UNLOCK, 1, lock.key, lock.token)",
        "node.try('EVAL', UNLOCK, 1, lock.key, lock.token)",
        "node.call('DEL', lock.key)",
        "if node.call('GET', lock.key) == lock.token then node.call('DEL', lock.key) end",
        "if node.call('GET', lock.key) == lock.token then sleep(9996) node.call('DEL', lock.key) end",
        "node.call('PEXPIRE', lock.key, 1)",
        "",
    });
  }

  std::string confirm() {
    return any({"return true", "return true", "return true", "return elapsed() < lease(lock) - lock.work",
                "return elapsed() <= 1", "return redis.try('WAIT', lock.replicas, 500) == lock.replicas",
                "sleep(random(0, 9997)) return true", "return random(1, 2) == 1"});
  }

  std::string guard() {
    if (bits_() % 3 != 0) return "";
    const std::string interval =
        any({"lease(lock) // 3 + 7000", "7001", "lock.ttl - 3", "lock.ttl - 2", "lock.ttl + 1"});
    const std::string renewal = any({"redis.try('EVAL', RENEW, 1, lock.key, lock.token, lease(lock))",
                                     "redis.call('PEXPIRE', lock.key, lease(lock))"});
    const std::string stop = any({"lock.over or {} == 0", "lock.over or {} == 0", "{} == 0", "{} or true"});
    return fmt::format("spawn(function() repeat sleep({}) until {} end)", interval,
                       fmt::format(fmt::runtime(stop), renewal));
  }

  std::string retry() {
    return any({"return try(lock)", "return try(lock)", "return try(lock)", "return try(lock) or try(lock)",
                "while not try(lock) do sleep(50) end return true",
                R"(local give_up = now() + 15000
  repeat if try(lock) then return true end sleep(10000) until now() > give_up)"});
  }

  std::string purchase() {
    return any({"", "", "", "function purchase() work() db.decrement_if_positive() end\n",
                "function purchase() if db.stock() > 0 then work() db.decrement() end end\n"});
  }

  std::mt19937_64 bits_;
};

}  // namespace

Invention invent(std::uint64_t seed) { return Inventor(seed).invent(); }

}  // namespace locklab::testing
