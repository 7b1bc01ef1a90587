local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

local function unlock(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end

function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  -- The lock counts only once every replica has it.
  if redis.try('WAIT', lock.replicas, 1000) == lock.replicas then return true end
  unlock(lock)
  return false
end

function release(lock)
  unlock(lock)
end
