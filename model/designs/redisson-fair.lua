design = {
  title = { en = "Redisson's fair lock: a queue of waiters", zh = "Redisson 公平锁：等待者排队" },
  lesson = {
    en = "A queue is fair, but no safer. A waiter whose estimate has run out awaits a message that may never come.",
    zh = "排队带来公平，却不会更安全；而且预计的等待时间一旦耗尽，等待者就只能干等一条可能永远不来的消息。",
  },
  source = 'https://github.com/redisson/redisson',
  clients = 2,
  claims = {
    { faults = 'pause', violated = { 'double-hold', 'oversell' } },
    { faults = 'failover', violated = { 'double-hold', 'oversell' } },
    { faults = 'crash', violated = { 'stuck' }, holds = { 'double-hold', 'oversell' } },
    { faults = 'none', holds = 'all' },
  },
}

-- How long the queue waits for a waiter whose turn has come.
local GRACE = 300000

-- KEYS are the lock, the queue, and a sorted set with the time at which each waiter loses its place.
-- ARGV are the caller, the lease, the caller's clock and the grace.
local DROP_DEAD = [[
  local first = redis.call('LINDEX', KEYS[2], 0)
  while first and tonumber(redis.call('ZSCORE', KEYS[3], first)) <= tonumber(ARGV[3]) do
    redis.call('ZREM', KEYS[3], redis.call('LPOP', KEYS[2]))
    first = redis.call('LINDEX', KEYS[2], 0)
  end
]]

-- Gives nil if the caller has the lock, and otherwise how long it may have to wait.
local LOCK = DROP_DEAD .. [[
  if redis.call('EXISTS', KEYS[1]) == 0 and (not first or first == ARGV[1]) then
    redis.call('LPOP', KEYS[2])
    redis.call('ZREM', KEYS[3], ARGV[1])
    for _, waiter in ipairs(redis.call('ZRANGE', KEYS[3], 0, -1)) do
      redis.call('ZINCRBY', KEYS[3], -ARGV[4], waiter)
    end
  elseif redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then
    local place_until = redis.call('ZSCORE', KEYS[3], ARGV[1])
    if place_until then return place_until - ARGV[4] - ARGV[3] end
    local last = redis.call('LINDEX', KEYS[2], -1)
    local wait = last and redis.call('ZSCORE', KEYS[3], last) - ARGV[3] or redis.call('PTTL', KEYS[1])
    redis.call('ZADD', KEYS[3], ARGV[3] + wait + ARGV[4], ARGV[1])
    redis.call('RPUSH', KEYS[2], ARGV[1])
    return wait
  end
  redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
  redis.call('PEXPIRE', KEYS[1], ARGV[2])
]]

-- Only the first waiter is told.
local UNLOCK = DROP_DEAD .. [[
  if redis.call('EXISTS', KEYS[1]) == 1 then
    if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
    if redis.call('HINCRBY', KEYS[1], ARGV[1], -1) > 0 then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
    redis.call('DEL', KEYS[1])
  end
  if first then redis.call('PUBLISH', KEYS[1] .. ':freed:' .. first, 0) end
  return 1
]]

local process = uuid()

local function run(script, lock)
  local queue, places = lock.key .. ':queue', lock.key .. ':places'
  return redis.call('EVAL', script, 3, lock.key, queue, places, lock.owner, lock.ttl, now(), GRACE)
end

-- With a lease of its own, as here, it starts no watchdog.
function acquire(lock)
  lock.owner = process .. ':' .. thread_id()
  if not run(LOCK, lock) then return true end
  local next_message, unsubscribe = redis.subscribe(lock.key .. ':freed:' .. lock.owner)
  repeat
    local wait = run(LOCK, lock)
    if wait then next_message(wait >= 0 and wait or nil) end
  until not wait
  unsubscribe()
  return true
end

function release(lock)
  run(UNLOCK, lock)
end
