-- Modelled on Symfony Lock's RedisStore: a sorted set scored by Redis TIME, float lifetimes, 100 +-10 ms polls.
local CLOCK = [[
local t = redis.call('TIME')
local ms = t[1] * 1000 + math.floor(t[2] / 1000)
local key, me, ttl = KEYS[1], ARGV[1], tonumber(ARGV[2])
]]
local STAMP = [[
redis.call('ZADD', key, ms + ttl, me)
redis.call('ZADD', key, ms + ttl, '__write__')
redis.call('PEXPIREAT', key, redis.call('ZREVRANGE', key, 0, 0, 'WITHSCORES')[2])
return true]]
local SAVE = CLOCK .. [[
redis.call('ZREMRANGEBYSCORE', key, '-inf', ms)
if not redis.call('ZSCORE', key, me) and redis.call('ZCOUNT', key, '-inf', '+inf') > 0 then return false end
]] .. STAMP
local PROLONG = CLOCK .. "if not redis.call('ZSCORE', key, me) then return false end\n" .. STAMP
local DELETE = [[
if not redis.call('ZSCORE', KEYS[1], ARGV[1]) then return false end
redis.call('ZREM', KEYS[1], ARGV[1], '__write__')
return true]]
function acquire(lock)
  lock.token = uuid()
  local ttl = lock.ttl / 1000
  while not redis.call('EVAL', SAVE, 1, lock.key, lock.token, math.ceil(ttl * 1000)) do
    sleep((100 + random(-10, 10)) * 1000 / 1000)
  end
  local expiring = now() / 1000 + ttl
  if not redis.call('EVAL', PROLONG, 1, lock.key, lock.token, math.ceil(ttl * 1000)) then return false end
  if expiring <= now() / 1000 then
    release(lock)
    error('the lock expired while it was stored')
  end
  log('acquired; expires in', ttl, 'seconds')
  return true
end
function release(lock) redis.call('EVAL', DELETE, 1, lock.key, lock.token) end
