-- Modelled on sidekiq-unique-jobs 7 (the lock step): a hash of job ids, a digest index and a changelog by clock.
local NOTE = [[
local function note(text)
  redis.call('ZADD', KEYS[3], ARGV[2], cjson.encode({ message = text, job = ARGV[1], time = ARGV[2] }))
  redis.call('ZREMRANGEBYRANK', KEYS[3], 0, -1001)
end
]]
local LOCK = NOTE .. [[
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then note('duplicate') return ARGV[1] end
if redis.call('HLEN', KEYS[1]) >= tonumber(ARGV[4]) then note('limited') return nil end
redis.call('ZADD', KEYS[2], ARGV[2], KEYS[1])
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('PEXPIRE', KEYS[1], ARGV[3])
note('locked')
return ARGV[1] ]]
local UNLOCK = NOTE .. [[
if redis.call('HDEL', KEYS[1], ARGV[1]) == 0 then note('yielding') return nil end
if redis.call('HLEN', KEYS[1]) == 0 then redis.call('ZREM', KEYS[2], KEYS[1]) end
note('unlocked')
return ARGV[1] ]]
local function run(script, lock)
  local clock = stopwatch()
  local reply = redis.call('EVAL', script, 3, lock.key, 'digests', 'changelog', lock.token, now() / 1000,
    lock.ttl, lock.holders)
  log('script ran in ' .. clock() .. ' ms')
  return reply
end
function acquire(lock)
  lock.token = lock.token or uuid()
  return run(LOCK, lock) == lock.token
end
function release(lock) run(UNLOCK, lock) end
