#include "tests/support/invented.hpp"

#include <fmt/core.h>

#include <random>

namespace locklab::testing {
namespace {

constexpr std::string_view kScripts = R"(
local UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0"
local RENEW = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end return 0"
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
    made.source += fmt::format("local function take(lock, node)\n  {}\nend\n", take());
    made.source += fmt::format("local function give(lock, node)\n  {}\nend\n", give());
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
    if (flags["clients"] == "3") return flags;
    const std::string more = any({"", "", "", "nodes", "threads", "rounds", "replicas", "stock", "budget"});
    if (!more.empty()) flags[more] = "2";
    if (more == "threads") flags["clients"] = "1";
    if (more == "budget") flags["faults"] = fault() + ",crash";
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
        "return node.call('SETNX', lock.key, lock.token) == 1 and node.call('PEXPIRE', lock.key, "
        "lease(lock))",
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
                "local give_up = now() + 15000\n"
                "  repeat if try(lock) then return true end sleep(10000) until now() > give_up"});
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
