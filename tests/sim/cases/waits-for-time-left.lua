-- It waits for as long as the key has left. In the key's last millisecond that is no time at all.
-- expect: --faults crash --clients 2 | stuck=safe
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function acquire(lock)
  lock.token = uuid()
  while not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) do sleep(redis.call('PTTL', lock.key)) end
  return true
end
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
