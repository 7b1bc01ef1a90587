design = {
  title = { en = "Redisson with an explicit lease", zh = "Redisson：手动指定了 leaseTime" },
  lesson = {
    en = "To give a lease turns the watchdog off, so slow work outlasts the key.",
    zh = "一旦指定 leaseTime，看门狗就不再续期；业务超时，锁就过期了。",
  },
  source = 'https://github.com/redisson/redisson',
  mended_by = 'redisson',
  claims = {
    { faults = 'slow-work', violated = { 'double-hold', 'oversell' } },
    { faults = 'crash', holds = { 'double-hold', 'stuck' } },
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

function acquire(lock)
  lock.owner = process .. ':' .. thread_id()
  if run(LOCK, lock) then wait_for(lock) end
  return true
end

function release(lock)
  run(UNLOCK, lock)
end
