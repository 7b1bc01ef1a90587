-- It waits for one replica, however many there are.
local UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0"
function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  redis.call('WAIT', 1, 0)
  return true
end
function release(lock) lock.done = true; redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
