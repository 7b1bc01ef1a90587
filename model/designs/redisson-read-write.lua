design = {
  title = { en = "Redisson's read-write lock", zh = "Redisson 读写锁" },
  lesson = {
    en = "The lock lasts as long as its youngest reader's lease. One who outstays their own lease meets a writer.",
    zh = "这把锁的寿命取各读者租约中最长的一个；读者超过了自己的租约，就可能和写者同时在里面。",
  },
  source = 'https://github.com/redisson/redisson',
  claims = {
    { faults = 'slow-work', violated = { 'double-hold' } },
    { faults = 'crash', holds = { 'double-hold', 'oversell', 'stuck' } },
  },
}

-- The lock is a hash with its mode and a field for each holder. Each reader's lease is a key of its own.
-- Both give nil if the caller has the lock, and otherwise how long the lock has to live.
local READ = [[
  if redis.call('HGET', KEYS[1], 'mode') == 'write' then return redis.call('PTTL', KEYS[1]) end
  redis.call('HSET', KEYS[1], 'mode', 'read', ARGV[1], 1)
  redis.call('SET', KEYS[1] .. ':lease:' .. ARGV[1], 1, 'PX', ARGV[2])
  redis.call('PEXPIRE', KEYS[1], math.max(redis.call('PTTL', KEYS[1]), tonumber(ARGV[2])))
]]

local WRITE = [[
  if redis.call('EXISTS', KEYS[1]) == 1 then return redis.call('PTTL', KEYS[1]) end
  redis.call('HSET', KEYS[1], 'mode', 'write', ARGV[1], 1)
  redis.call('PEXPIRE', KEYS[1], ARGV[2])
]]

-- The lock then lasts as long as the longest lease that is left.
local UNLOCK = [[
  if redis.call('HDEL', KEYS[1], ARGV[1]) == 0 then return 0 end
  redis.call('DEL', KEYS[1] .. ':lease:' .. ARGV[1])
  local longest = 0
  for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
    longest = math.max(longest, redis.call('PTTL', KEYS[1] .. ':lease:' .. field))
  end
  if longest > 0 then return redis.call('PEXPIRE', KEYS[1], longest) end
  redis.call('DEL', KEYS[1])
  return redis.call('PUBLISH', KEYS[1] .. ':freed', 0)
]]

local process = uuid()

local function run(script, lock)
  return redis.call('EVAL', script, 1, lock.key, lock.owner, lock.ttl)
end

-- With a lease of its own, as here, it starts no watchdog.
function acquire(lock)
  lock.owner, lock.shared = process .. ':' .. thread_id(), random(1, 2) == 1
  local script = lock.shared and READ or WRITE
  if not run(script, lock) then return true end
  local next_message, unsubscribe = redis.subscribe(lock.key .. ':freed')
  repeat
    local left = run(script, lock)
    if left then next_message(left) end
  until not left
  unsubscribe()
  return true
end

function release(lock)
  run(UNLOCK, lock)
end

function purchase(lock)
  local stock = db.stock()
  work()
  if stock > 0 and not lock.shared then db.sell(stock - 1) end
end
