#include "tests/support/invented/parts.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>
#include <span>

namespace locklab::testing {
namespace {

// A part that stores a clock reading must store it whole, in ms: see naive::Sensitivity.
struct Part {
  std::string_view code;
  std::string_view release;  // of a way to take the lock, if no other will do
  int period = 1;
  bool reads_tokens = false;
  std::string_view needs_two;  // a count of the scenario
};

// Each is put before a design that names it.
constexpr auto kDefinitions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"UNLOCK",
     "[[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0 ]]"},
    {"RENEW",
     "[[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end "
     "return 0 ]]"},
    {"TIMED",
     "[[if redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return false end return "
     "redis.call('PTTL', KEYS[1]) ]]"},
    {"FENCED",
     "[[if redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return redis.call('INCR', 'n') end "
     "]]"},
    {"BY_PATTERN",
     "[[if string.find(redis.call('GET', KEYS[1]) or '', ARGV[1]) then redis.call('DEL', KEYS[1]) end ]]"},
    {"BY_SUFFIX",
     "[[if string.sub(redis.call('GET', KEYS[1]) or '', 2) == string.sub(ARGV[1], 2) then redis.call('DEL', "
     "KEYS[1]) end ]]"},
    {"BY_ORDER",
     "[[if (redis.call('GET', KEYS[1]) or '~') <= ARGV[1] then redis.call('DEL', KEYS[1]) end ]]"},
    {"IF_PAST",
     "[[if tonumber(redis.call('GET', KEYS[1]) or 0) < tonumber(ARGV[1]) then return redis.call('SET', "
     "KEYS[1], ARGV[2]) end ]]"},
    {"FORMATTED",
     "[[if tonumber(redis.call('GET', KEYS[1]) or 0) < ARGV[1] + 0 then return redis.call('SET', KEYS[1], "
     "string.format('%d', ARGV[1] + ARGV[2])) end ]]"},
    {"BY_TIME",
     "[[local t = redis.call('TIME') local ms = t[1] * 1000 + math.floor(t[2] / 1000) "
     "if tonumber(redis.call('GET', 'until') or 0) >= ms and redis.call('GET', KEYS[1]) then return false "
     "end "
     "redis.call('SET', 'until', ms + ARGV[2]) return redis.call('SET', KEYS[1], ARGV[1]) ]]"},
    {"LENGTHEN",
     "[[local won = redis.call('SETNX', KEYS[1], ARGV[1]) == 1 "
     "redis.call('PEXPIRE', KEYS[1], math.max(redis.call('PTTL', KEYS[1]), won and tonumber(ARGV[2]) or 1)) "
     "return won ]]"},
    {"SCORED",
     "[[redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', '(' .. ARGV[2] - ARGV[3]) "
     "redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1]) if redis.call('ZRANK', KEYS[1], ARGV[1]) == 0 then "
     "return 1 end "
     "redis.call('ZREM', KEYS[1], ARGV[1]) ]]"},
    {"PROCESS", "uuid()"},
    {"GUARD", "mutex()"},
    {"SHARED", "{}"},
});

// The first of each list is the usual one.

constexpr auto kLeases = std::to_array<Part>({
    {"lock.ttl"},
    {"lock.ttl - 1"},
    {"lock.ttl + 1"},
    {"math.max(lock.work, 1)"},
    {"lock.work + 1"},
    {"lock.work + 2"},
    {"2"},
});

constexpr auto kClocks = std::to_array<Part>({
    {"now()"},
    {"math.floor(now())"},
    {"math.max(now(), 0)"},
    {"tonumber(string.format('%d', now()))"},
    {"tonumber(tostring(now()):match('^%d+$'))"},
    {"tonumber(('at ' .. now()):sub(4))"},
    {"select(2, pcall(math.tointeger, now()))"},
    {"pcall(string.format, '%d', now()) and now() or 0"},
    {"pcall(math.abs, now()) and now() or 0"},
    {"math.type(now()) == 'integer' and now() or 0"},
    {"tostring(now()):find('^1') and now() or 0"},
    {"now() * 10000000 > 0 and now() or 0"},
    {"now() * 1000 // 1000"},
    {.code = "now() // 2 * 2", .period = 2},
    {.code = "now() - now() % 3", .period = 3},
    {.code = "math.ceil(now() / 4) * 4", .period = 4},
    {.code = "math.floor(now() / 1000 * 1000)", .period = 1'000},
    {"math.floor(now() * 1000 / 1000)"},
});

constexpr auto kTokens = std::to_array<Part>({
    {"uuid()"},
    {"'me'"},
    {"uuid() .. ':' .. thread_id()"},
    {"PROCESS"},
    {"PROCESS .. thread_id()"},
    {"string.format('%s/%d', uuid(), #uuid())"},
    {"tostring(clock())"},
    {"uuid() .. '@' .. clock()"},
    {"tostring(random(1, 2))"},
    {"tostring(random(1, 1000000))"},
    {.code = "uuid():sub(1, 1)", .reads_tokens = true},
    {.code = "uuid():sub(2)", .reads_tokens = true},
    {.code = "uuid():match('%d+')", .reads_tokens = true},
    {.code = "uuid():lower()", .reads_tokens = true},
    {.code = "(uuid():gsub('%u', ''))", .reads_tokens = true},
    {.code = "select(2, pcall(string.sub, uuid(), -6))", .reads_tokens = true},
    {.code = "string.format('%.2s', uuid())", .reads_tokens = true},
    {.code = "uuid():find('^B') and 'me' or uuid()", .reads_tokens = true},
    {.code = "uuid():byte() < 67 and 'me' or uuid()", .reads_tokens = true},
    {.code = "tostring(clock()):sub(-1)", .period = 10},
});

constexpr auto kTakes = std::to_array<Part>({
    {"return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))"},
    {"return node.try('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))"},
    {"return node.call('SETNX', lock.key, lock.token) == 1"},
    {"return node.call('SETNX', lock.key, lock.token) == 1 and node.call('PEXPIRE', lock.key, lease(lock))"},
    {"return node.call('SET', lock.key, lock.token, 'NX', 'PXAT', clock() + lease(lock))"},
    {"return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock) + random(0, 1))"},
    {R"(local won = node.call('SETNX', lock.key, lock.token) == 1
  node.call('PEXPIRE', lock.key, lease(lock))
  return won)"},
    {R"(local won = node.call('SETNX', lock.key, lock.token) == 1
  if won or node.call('PTTL', lock.key) == -1 then node.call('PEXPIRE', lock.key, lease(lock)) end
  return won)"},
    {R"(if node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock)) then return true end
  if node.call('PTTL', lock.key) == 1 then node.call('PEXPIRE', lock.key, 2) end)"},
    {R"(if node.call('GET', lock.key) then return false end
  node.call('SET', lock.key, lock.token, 'PX', lease(lock))
  sleep(1)
  return node.call('GET', lock.key) == lock.token)"},
    {R"(lock.fence = node.call('EVAL', FENCED, 1, lock.key, lock.token, lease(lock))
  return lock.fence)"},
    {R"(local left = node.call('EVAL', TIMED, 1, lock.key, lock.token, lease(lock))
  if left then sleep(left + 1) end
  return not left or not node.call('EVAL', TIMED, 1, lock.key, lock.token, lease(lock)))"},

    // Stored and compared clocks.
    {R"(lock.token = tostring(clock() + lease(lock))
  if node.call('SETNX', lock.key, lock.token) == 1 then return true end
  local seen = node.call('GET', lock.key)
  return seen and tonumber(seen) < clock() and node.call('GETSET', lock.key, lock.token) == seen)"},
    {R"(lock.token = tostring(clock())
  if node.call('SETNX', lock.key, lock.token) == 1 then return true end
  local seen = node.call('GET', lock.key)
  return seen and clock() - tonumber(seen) > lease(lock) and node.call('SET', lock.key, lock.token))"},
    {R"(lock.token = lock.token .. '|' .. clock() + lease(lock)
  if node.call('SETNX', lock.key, lock.token) == 1 then return true end
  local seen = node.call('GET', lock.key)
  if seen and tonumber(seen:match('|(%d+)$')) < clock() then node.call('EVAL', UNLOCK, 1, lock.key, seen) end
  return node.call('SETNX', lock.key, lock.token) == 1)"},
    {R"(lock.token = tostring(clock() + lease(lock))
  return node.call('EVAL', IF_PAST, 1, lock.key, clock(), lock.token))"},
    {R"(lock.token = tostring(clock() + lease(lock))
  return node.call('EVAL', FORMATTED, 1, lock.key, clock(), lease(lock)))"},
    {R"(node.call('ZREMRANGEBYSCORE', lock.key, '-inf', clock() - lease(lock) - 1)
  node.call('ZADD', lock.key, clock(), lock.token)
  if node.call('ZCARD', lock.key) == 1 then return true end
  node.call('ZREM', lock.key, lock.token))",
     "node.call('ZREM', lock.key, lock.token)"},
    {R"(local times = node.call('MGET', 'taken', 'freed')
  return tonumber(times[1] or 0) <= tonumber(times[2] or 0) and node.call('SET', 'taken', clock() + 1))",
     "node.call('SET', 'freed', clock() + 1)"},
    {R"(local times = node.call('MGET', 'taken', 'freed')
  if times[1] and times[2] and tonumber(times[2]) - tonumber(times[1]) > 1 then return false end
  lock.since = clock()
  return node.call('SET', lock.key, 1, 'NX', 'PX', lease(lock)))",
     "node.call('MSET', 'taken', lock.since, 'freed', clock()) node.call('DEL', lock.key)"},

    // Other units, and times in scripts.
    {.code = R"(lock.token = tostring(clock() // 2 + lease(lock) // 2)
  if node.call('SETNX', lock.key, lock.token) == 1 then return true end
  local seen = node.call('GET', lock.key)
  return seen and tonumber(seen) < clock() // 2 and node.call('GETSET', lock.key, lock.token) == seen)",
     .period = 2},
    {.code = R"(lock.token = clock() / 1000 + lease(lock) / 1000
  if node.call('SETNX', lock.key, lock.token) == 1 then return true end
  local seen = node.call('GET', lock.key)
  return seen and tonumber(seen) < clock() / 1000 and node.call('GETSET', lock.key, lock.token) == seen)",
     .period = 1'000},
    {"return node.call('EVAL', BY_TIME, 1, lock.key, lock.token, lease(lock))"},
    {"return node.call('EVAL', LENGTHEN, 1, lock.key, lock.token, lease(lock))"},
    {"return node.call('EVAL', SCORED, 1, lock.key, lock.token, clock(), lease(lock))",
     "node.call('ZREM', lock.key, lock.token)"},
    {R"(local left = node.call('PTTL', lock.key)
  if left > 0 then sleep(left / 2) end
  return node.call('SET', lock.key, lock.token, 'NX', 'PX', math.max(lease(lock) - left // 2, 1)))"},
    {R"(node.call('HSET', 'stats', 'at', clock()) node.call('HINCRBY', 'stats', 'tries', 1)
  return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock)))"},

    // What the holder's text is decides.
    {.code = R"(return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))
    or (node.call('GET', lock.key) or ''):find('^B0'))",
     .reads_tokens = true},
    {.code = R"(return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))
    or (node.call('GET', lock.key) or ''):sub(1, 1) .. lock.token:sub(1, 1) == 'BA')",
     .reads_tokens = true},
    {.code = R"(return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))
    or (node.call('GET', lock.key) or ''):find('01-', 1, true))",
     .reads_tokens = true},
    {.code = R"(return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))
    or (node.call('GET', lock.key) or '') > lock.token)",
     .reads_tokens = true},
    {.code = R"(lock.token = tostring(clock())
  return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))
    or (node.call('GET', lock.key) or ''):match('[27]$'))",
     .period = 5},
    {R"(lock.token = tostring(clock())
  return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))
    or (node.call('GET', lock.key) or ''):find('^1[78]'))"},
    {R"(local seen = node.call('GET', lock.key)
  if not seen then return node.call('SETNX', lock.key, lock.token) == 1 end
  sleep(lease(lock))
  node.call('EVAL', UNLOCK, 1, lock.key, seen)
  return node.call('SETNX', lock.key, lock.token) == 1)"},

    // Other servers and types.
    {R"(lock.shared = true
  node.call('HSETNX', lock.key, 'mode', 'read')
  return node.call('HSET', lock.key, lock.token, 1))",
     "node.call('HDEL', lock.key, lock.token) if node.call('HLEN', lock.key) == 1 then node.call('DEL', "
     "lock.key) end"},
    {"return true", "return"},
    {"return db.insert_lock(lock.key, lock.token)", "db.delete_lock(lock.key, lock.token)"},
    {R"(db.begin()
  if db.insert_lock(lock.key, lock.token) then return true end
  db.rollback())",
     "db.delete_lock(lock.key, lock.token) db.commit()"},
    {R"(node.call('WATCH', lock.key)
  if node.call('HLEN', lock.key) > 0 then return not node.call('UNWATCH') end
  node.call('MULTI') node.call('HSET', lock.key, lock.token, 1) node.call('PEXPIRE', lock.key, lease(lock))
  return node.call('EXEC'))",
     "node.call('HDEL', lock.key, lock.token)"},
    {R"(if node.call('INCR', lock.key) == 1 then return true end
  node.call('DECR', lock.key))",
     "node.call('DECR', lock.key)"},

    // Waits, with a limit and with none.
    {R"(if zk.create('/' .. lock.key, {ephemeral = true}) then return true end
  local exists, changed = zk.watch('/' .. lock.key)
  if exists then changed(lease(lock)) end)",
     "zk.delete('/' .. lock.key)"},
    {R"(while not zk.create('/' .. lock.key, {ephemeral = true}) do
    local exists, changed = zk.watch('/' .. lock.key)
    if exists then changed() end
  end
  return true)",
     "zk.delete('/' .. lock.key)"},
    {R"(while not zk.create('/' .. lock.key, {ephemeral = true}) do select(2, zk.watch('/' .. lock.key))() end
  return true)",
     "zk.delete('/' .. lock.key)"},
    {R"(local message, close = node.subscribe('freed')
  local left = node.call('EVAL', TIMED, 1, lock.key, lock.token, lease(lock))
  if left then message(left) end
  close()
  return not left)",
     "node.call('EVAL', UNLOCK, 1, lock.key, lock.token) node.call('PUBLISH', 'freed', 1)"},
    {R"(local message, close = node.subscribe('freed')
  while not node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock)) do message() end
  close()
  return true)",
     "node.call('EVAL', UNLOCK, 1, lock.key, lock.token) node.call('PUBLISH', 'freed', 1)"},
    {R"(while not node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock)) do
    local message, close = node.subscribe('freed')
    message()
    close()
  end
  return true)",
     "node.call('DEL', lock.key) node.call('PUBLISH', 'freed', 1)"},
    {"return node.call('SETNX', lock.key, 1) == 1 or node.call('BLPOP', lock.key .. ':baton', 0)",
     "node.call('RPUSH', lock.key .. ':baton', 1)"},
    {"return node.call('SETNX', lock.key, 1) == 1 or node.call('BLPOP', lock.key .. ':baton', 0.002)",
     "node.call('RPUSH', lock.key .. ':baton', 1)"},
    {R"(while not node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock)) do node.call('BLPOP', 'signal', 0) end
  return true)",
     "node.call('EVAL', UNLOCK, 1, lock.key, lock.token) node.call('DEL', 'signal') node.call('RPUSH', "
     "'signal', 1)"},

    // Mutexes, and other state of a process.
    {.code = "GUARD:lock() return true", .release = "pcall(GUARD.unlock)", .needs_two = "threads"},
    {.code = R"(GUARD:lock()
  if node.try('SET', lock.key, lock.token, 'NX', 'PX', lease(lock)) then return true end
  GUARD:unlock())",
     .release = "node.try('EVAL', UNLOCK, 1, lock.key, lock.token) pcall(GUARD.unlock)",
     .needs_two = "threads"},
    {.code = "GUARD:lock() return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock))",
     .release = "node.call('EVAL', UNLOCK, 1, lock.key, lock.token) pcall(GUARD.unlock)",
     .needs_two = "threads"},
    {.code = R"(if SHARED.busy then return false end
  SHARED.busy = true
  return node.call('SET', lock.key, lock.token, 'NX', 'PX', lease(lock)))",
     .release = "node.call('DEL', lock.key) SHARED.busy = nil",
     .needs_two = "threads"},
});

constexpr auto kGives = std::to_array<Part>({
    {"node.call('EVAL', UNLOCK, 1, lock.key, lock.token)"},
    {"node.try('EVAL', UNLOCK, 1, lock.key, lock.token)"},
    {"node.call('DEL', lock.key)"},
    {"if node.call('GET', lock.key) == lock.token then node.call('DEL', lock.key) end"},
    {"if node.call('GET', lock.key) == lock.token then sleep(1) node.call('DEL', lock.key) end"},
    {"node.call('PEXPIRE', lock.key, 1)"},
    {"return"},
    {"spawn(function() node.try('EVAL', UNLOCK, 1, lock.key, lock.token) end)"},
    {"if clock() < lock.began + lease(lock) then node.call('DEL', lock.key) end"},
    {"if lock.elapsed() <= lease(lock) then node.call('DEL', lock.key) end"},
    {"if (node.call('GET', lock.key) or ''):find(lock.token, 1, true) then node.call('DEL', lock.key) end"},
    {"if (node.call('GET', lock.key) or ''):match(lock.token) then node.call('DEL', lock.key) end"},
    {"if select(2, pcall(string.find, node.call('GET', lock.key), lock.token)) == 1 then node.call('DEL', "
     "lock.key) end"},
    {"if #(node.call('GET', lock.key) or '') == #lock.token then node.call('DEL', lock.key) end"},
    {"if lock.elapsed() > 1 then node.call('BLPOP', 'nothing', 0) end node.call('DEL', lock.key)"},
    {"if lock.elapsed() > 0 then node.call('DEL', lock.key) else node.call('PERSIST', lock.key) end"},
    {"if lock.elapsed() == 2 then node.call('SET', lock.key, '0') else node.call('DEL', lock.key) end"},
    {"node.call('EVAL', BY_PATTERN, 1, lock.key, lock.token)"},
    {.code = "node.call('EVAL', BY_SUFFIX, 1, lock.key, lock.token)", .reads_tokens = true},
    {.code = "node.call('EVAL', BY_ORDER, 1, lock.key, lock.token)", .reads_tokens = true},
});

constexpr auto kConfirmations = std::to_array<Part>({
    {"return true"},
    {"return lock.elapsed() < lease(lock) - lock.work"},
    {"return lock.elapsed() <= 1"},
    {"return clock() - lock.began < 2"},
    {"return redis.try('WAIT', lock.replicas, 1) == lock.replicas"},
    {"sleep(random(0, 2)) return true"},
    {"sleep(random(0, 20) // 10) return true"},
    {"return random(1, 2) == 1"},
    {"return random(1, 40) ~= 17"},
    {"return random(0, 1000000) > 0"},
    {"return random(1, 40) % 2 == 0"},
    {"return pcall(string.rep, 'x', random(0, 20))"},
    {"return not redis.call('GET', 'closed')"},
    {.code = "return now() % 2 == 0", .period = 2},
});

constexpr auto kIntervals =
    std::to_array<Part>({{"1"}, {"2"}, {"lock.ttl - 1"}, {"lock.ttl"}, {"lock.ttl + 1"}});

// When a watchdog stops. Some never do.
constexpr auto kRenewals = std::to_array<Part>({
    {"lock.over or redis.try('EVAL', RENEW, 1, lock.key, lock.token, lease(lock)) == 0"},
    {"lock.over or redis.try('EVAL', RENEW, 1, lock.key, lock.token, lease(lock)) ~= 1"},
    {"redis.try('EVAL', RENEW, 1, lock.key, lock.token, lease(lock)) == 0"},
    {"lock.over or redis.call('PEXPIRE', lock.key, lease(lock)) == 0"},
    {"redis.call('PEXPIRE', lock.key, lease(lock)) == 0"},
    {"redis.call('PEXPIRE', lock.key, lease(lock))"},
    {"not redis.call('PEXPIRE', lock.key, lease(lock))"},
    {"lock.over or not redis.try('SET', lock.key, lock.token, 'PX', lease(lock))"},
});

constexpr auto kRetries = std::to_array<Part>({
    {"return try(lock)"},
    {"return try(lock) or try(lock)"},
    {"while not try(lock) do sleep(1) end return true"},
    {"while not try(lock) do sleep(2) end return true"},
    {"while not try(lock) do sleep(lease(lock)) end return true"},
    {"while not try(lock) do sleep(lease(lock) + 1) end return true"},
    {"while not try(lock) do sleep(random(1, 2)) end return true"},
    {"while not try(lock) do sleep(random(1, 2) == 1 and 1 or lease(lock) + 1) end return true"},
    {"local pause = 1 while not try(lock) do sleep(pause) pause = math.min(2 * pause, 4) end return true"},
    {"local give_up = clock() + 2 repeat if try(lock) then return true end sleep(1) until clock() > give_up"},
    {"local waited = stopwatch() repeat if try(lock) then return true end sleep(2) until waited() > "
     "lock.ttl"},
    {"return parallel(function() return try(lock) end)"},

    // Counted loops.
    {"for n = 1, 4 do if try(lock) then return true end log('try ' .. n) sleep(1) end"},
    {"for n = 5, 1, -1 do if try(lock) then return true end sleep(1) end return redis.call('DEL', lock.key) "
     "and try(lock)"},
    {"for n = 1, 3 do if try(lock) then return true end sleep(math.min(n, 2)) end"},
    {"local n = 0 while not try(lock) do n = n + 1 if n == 6 then return true end sleep(1) end return true"},
    {"local left = lock.ttl + 2 while not try(lock) and left > 0 do sleep(1) left = left - 1 end return "
     "true"},
    {"while not try(lock) do lock.tries = (lock.tries or 0) + 1 sleep(1) end return true"},
    {"while not try(lock) do sleep(1 + math.random() * 2) end return true"},
    {"for n = 1, 4 do if try(lock) then return true end sleep(math.random(n)) end"},
});

constexpr auto kRequests = std::to_array<Part>({
    {""},
    {"if acquire(lock) then purchase(lock) release(lock) end"},
    {"if acquire(lock) then pcall(purchase, lock) end if lock.token then release(lock) end"},
    {"if acquire(lock) and db.stock() > 0 then purchase(lock) release(lock) end"},
    {"while not acquire(lock) do sleep(1) end pcall(purchase, lock) release(lock)"},
    {"for _ = 1, 2 do if acquire(lock) then work() release(lock) end end"},
    {"if acquire(lock) then if acquire(lock) then purchase(lock) release(lock) end release(lock) end"},
    {"if acquire(lock) then spawn(function() purchase(lock) end) release(lock) end"},

    // Worker threads.
    {"spawn(function() if acquire(lock) then pcall(purchase, lock) release(lock) end end)"},
    {"spawn(function() sleep(1) if acquire(lock) then purchase(lock) release(lock) end end)"},
    {"parallel(function() if acquire(lock) then pcall(purchase, lock) release(lock) end end)"},

    // Two keys.
    {"both(lock, 'a', 'b')"},
    {"if random(1, 2) == 1 then both(lock, 'a', 'b') else both(lock, 'b', 'a') end"},
    {.code = "if lock.user == 1 then both(lock, 'a', 'b') else both(lock, 'b', 'a') end",
     .needs_two = "users"},
    {.code =
         "while not both(lock, lock.user == 1 and 'a' or 'b', lock.user == 1 and 'b' or 'a') do sleep(1) end",
     .needs_two = "users"},
});

constexpr std::string_view kBoth = R"(local function both(lock, first, second)
  local outer = { key = first, ttl = lock.ttl, work = lock.work, replicas = lock.replicas }
  lock.key = second
  if not acquire(outer) then return false end
  local won = acquire(lock)
  if won then pcall(purchase, lock) release(lock) end
  release(outer)
  return won
end
)";

constexpr auto kPurchases = std::to_array<Part>({
    {""},
    {"work()"},
    {"work() db.decrement_if_positive()"},
    {"if db.stock() > 0 then work() db.decrement() end"},
    {"local stock = db.stock() sleep(random(0, 1)) if stock > 0 then db.sell(stock - 1) end"},
});

constexpr auto kSetups = std::to_array<Part>({
    {""},
    {"redis.call('SET', 'lock', '0', 'PX', 2)"},
    {"if random(1, 2) == 2 then redis.call('SET', 'lock', '0') end"},
    {"if random(1, 30) == 23 then redis.call('SET', 'closed', 1) redis.call('SET', 'lock', '0') end"},
    {"for _ = 1, random(0, 1) do redis.call('RPUSH', 'lock:baton', 1) end"},
    {"if random(1, 3) == 2 then db.add_order() end"},
});

constexpr auto kInvariants = std::to_array<Part>({
    {""},
    {"return #world.inside == 0 or next(world.keys)"},
    {"return #world.inside > 0 or world.orders == 0 or not world.keys.lock"},
    {"return world.stock >= 0 and #world.inside < 2"},
    {"return not world.inside[1] or world.keys[world.inside[1].key] == world.inside[1].token"},
    {.code = "return not world.inside[1] or not (world.inside[1].token or ''):find('^B')",
     .reads_tokens = true},
});

bool mentions(std::string_view code, std::string_view name) {
  return code.find(name) != std::string_view::npos;
}

// Nothing, if the body is empty.
std::string lua_function(std::string_view head, std::string_view body) {
  return body.empty() ? "" : fmt::format("{}\n  {}\nend\n", head, body);
}

class Assembler {
 public:
  explicit Assembler(Dice& dice) : dice_(dice) {}

  // One statement for each choice, since the order in which arguments are evaluated is open.
  Invention assemble() {
    std::string code = lock_functions();
    code += lua_function("function acquire(lock)", pick(kRetries, 35).code);
    code += calling_code();
    if (mentions(code, "clock()"))
      code = lua_function("local function clock()", fmt::format("return {}", pick(kClocks, 40).code)) + code;
    code =
        lua_function("local function lease(lock)", fmt::format("return {}", pick(kLeases, 30).code)) + code;
    for (const auto& [name, value] : kDefinitions) {
      if (mentions(code, name)) made_.source += fmt::format("local {} = {}\n", name, value);
    }
    made_.source += code;
    return std::move(made_);
  }

 private:
  const Part& pick(std::span<const Part> parts, std::size_t percent_unusual) {
    const Part& part = parts[dice_.below(100) < percent_unusual ? 1 + dice_.below(parts.size() - 1) : 0];
    made_.sensitivity.period = Millis{std::lcm(made_.sensitivity.period.count(), part.period)};
    made_.sensitivity.reads_tokens |= part.reads_tokens;
    if (!part.needs_two.empty()) made_.flags.emplace(part.needs_two, "2");
    return part;
  }

  std::string lock_functions() {
    const Part& take = pick(kTakes, 70);
    const std::string_view give = take.release.empty() ? pick(kGives, 50).code : take.release;
    std::string code = lua_function("local function take(lock, node)", take.code);
    code += lua_function("local function give(lock, node)", give);
    code += lua_function("local function confirm(lock)", pick(kConfirmations, 20).code);
    std::string start = fmt::format("lock.token, lock.over = {}, nil", pick(kTokens, 25).code);
    // A reading that is kept multiplies the states, so none is taken in vain.
    if (mentions(code, "lock.elapsed")) start += "\n  lock.elapsed = stopwatch()";
    if (mentions(code, "lock.began")) start += "\n  lock.began = clock()";
    return code + fmt::format(R"(function release(lock)
  lock.over = true
  for _, node in ipairs(nodes) do give(lock, node) end
end
local function try(lock)
  {}
  local votes = 0
  for _, node in ipairs(nodes) do votes = votes + (take(lock, node) and 1 or 0) end
  if votes > #nodes // 2 and confirm(lock) then
    {}return true
  end
  if votes > 0 then release(lock) end
end
)",
                              start, take.release.empty() && dice_.one_in(5) ? watchdog() : "");
  }

  std::string watchdog() {
    const std::string_view interval = pick(kIntervals, 70).code;
    return fmt::format("spawn(function() repeat sleep({}) until {} end)\n    ", interval,
                       pick(kRenewals, 70).code);
  }

  std::string calling_code() {
    const std::string_view request = pick(kRequests, 28).code;
    std::string code(mentions(request, "both(") ? kBoth : "");
    code += lua_function("function request(lock)", request);
    code += lua_function("function purchase(lock)", pick(kPurchases, 45).code);
    code += lua_function("function setup()", pick(kSetups, 8).code);
    return code + lua_function("function invariant(world)", pick(kInvariants, 12).code);
  }

  Dice& dice_;
  Invention made_;
};

}  // namespace

Invention assembled(Dice& dice) { return Assembler(dice).assemble(); }

}  // namespace locklab::testing
