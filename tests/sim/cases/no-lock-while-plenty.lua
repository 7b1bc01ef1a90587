-- It skips the lock while more than ten are left.
-- expect: --faults none --clients 2 | lost-update=violated
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function acquire(lock)
  lock.token = uuid()
  return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
end
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
function request(lock)
  if db.stock() > 10 then return purchase(lock) end
  if acquire(lock) then purchase(lock) release(lock) end
end
