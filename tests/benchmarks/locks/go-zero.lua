-- Modelled on go-zero's RedisLock: one try, whole seconds plus 500 ms of tolerance, re-entry by id.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local TAKE = [[
if redis.call('GET', KEYS[1]) == ARGV[1] then
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
  return 'OK'
end
return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2])]]
function acquire(lock)
  lock.token = lock.token or uuid()
  local reply, err = redis.try('EVAL', TAKE, 1, lock.key, lock.token, lock.ttl // 1000 * 1000 + 500)
  if err then log('error on acquiring', lock.key, err) end
  return reply == 'OK'
end
function release(lock) redis.call('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) end
