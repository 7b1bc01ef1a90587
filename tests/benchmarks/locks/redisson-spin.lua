-- Modelled on RedissonSpinLock: a reentrant hash, back-off doubling from 1 to 128 ms with jitter, a watchdog.
local instance = uuid()
local TAKE = [[
if redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HEXISTS', KEYS[1], ARGV[2]) == 0 then
  return redis.call('PTTL', KEYS[1])
end
redis.call('HINCRBY', KEYS[1], ARGV[2], 1)
redis.call('PEXPIRE', KEYS[1], ARGV[1])]]
local RENEW = [[
if redis.call('HEXISTS', KEYS[1], ARGV[2]) == 0 then return 0 end
return redis.call('PEXPIRE', KEYS[1], ARGV[1])]]
local DROP = [[
if redis.call('HEXISTS', KEYS[1], ARGV[2]) == 0 then return nil end
if redis.call('HINCRBY', KEYS[1], ARGV[2], -1) > 0 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) return 0 end
return redis.call('DEL', KEYS[1])]]
function acquire(lock)
  lock.token = instance .. ':' .. thread_id()
  local delay, fails = 1, 0
  while redis.call('EVAL', TAKE, 1, lock.key, lock.ttl, lock.token) do
    if delay < 128 then
      fails = fails + 1
      delay = math.min(delay * 2 + random(0, fails - 1), 128)
    end
    sleep(delay)
  end
  spawn(function()
    repeat sleep(lock.ttl // 3)
    until lock.done or redis.try('EVAL', RENEW, 1, lock.key, lock.ttl, lock.token) ~= 1
  end)
  return true
end
function release(lock)
  local result = redis.try('EVAL', DROP, 1, lock.key, lock.ttl, lock.token)
  lock.done = true
  if not result then error('not locked by this thread') end
end
