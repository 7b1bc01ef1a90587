-- SET, then WAIT. After a failover between them the client reconnects, and WAIT succeeds at once.
-- expect: --faults failover --clients 2 | double-hold=violated
-- real
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  sleep(10)
  if redis.try('WAIT', lock.replicas, 1000) == lock.replicas then return true end
  release(lock)
  return false
end
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
