-- WAIT inside MULTI answers at once, and does not count the writes of that transaction.
-- expect: --faults failover --clients 2 | double-hold=violated
-- real
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
function acquire(lock)
  lock.token = uuid()
  redis.call('MULTI')
  redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
  redis.call('WAIT', lock.replicas, 1000)
  local r = redis.call('EXEC')
  if not r[1] then return false end
  if r[2] == lock.replicas or redis.try('WAIT', lock.replicas, 1000) == lock.replicas then return true end
  release(lock)
  return false
end
