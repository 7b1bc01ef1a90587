design = {
  title = { en = "Redisson's RLock, set up for a single server", zh = "Redisson 可重入锁（单节点配置）" },
  lesson = {
    en = "With a single server it sends no WAIT, and is no safer than any watchdog: a pause or failover wins.",
    zh = "单节点配置下它不发送 WAIT，安全性和普通看门狗一样：挡不住 GC 停顿和主从切换。",
  },
  source = 'https://github.com/redisson/redisson',
  claims = {
    { faults = 'failover', violated = { 'double-hold', 'oversell' } },
    { faults = 'pause', violated = { 'double-hold', 'oversell' } },
    { faults = 'slow-work', holds = 'all' },
  },
}

-- Gives nil if the caller has the lock, and otherwise how long the key has to live.
local LOCK = [[
  if redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then
    return redis.call('PTTL', KEYS[1])
  end
  redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
  redis.call('PEXPIRE', KEYS[1], ARGV[2])
]]
local UNLOCK = [[
  if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  if redis.call('HINCRBY', KEYS[1], ARGV[1], -1) > 0 then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
  redis.call('DEL', KEYS[1])
  redis.call('PUBLISH', KEYS[1] .. ':freed', 0)
  return 1
]]
local RENEW = [[
  if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  return redis.call('PEXPIRE', KEYS[1], ARGV[2])
]]
local process = uuid()

local function run(script, lock)
  return redis.call('EVAL', script, 1, lock.key, lock.owner, lock.ttl)
end

local function wait_for(lock)
  local next_message, unsubscribe = redis.subscribe(lock.key .. ':freed')
  repeat
    local left = run(LOCK, lock)
    if left then next_message(left) end
  until not left
  unsubscribe()
end

local function watch(lock)
  repeat
    sleep(lock.ttl // 3)
  until lock.released or redis.try('EVAL', RENEW, 1, lock.key, lock.owner, lock.ttl) == 0
end

function acquire(lock)
  lock.owner = process .. ':' .. thread_id()
  if run(LOCK, lock) then wait_for(lock) end
  spawn(function() watch(lock) end)
  return true
end

function release(lock)
  lock.released = true
  run(UNLOCK, lock)
end
