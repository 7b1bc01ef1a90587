-- Only the owner may delete the key.
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

-- Its reply, but only if every replica has the write. A master that is cut off cannot say so.
local function confirmed(lock, command)
  local replies = redis.pipeline(command, { 'WAIT', lock.replicas, 1000 })
  return replies[2] == lock.replicas and replies[1]
end

function acquire(lock)
  lock.token = uuid()
  if not confirmed(lock, { 'SET', lock.key, lock.token, 'NX', 'PX', lock.ttl }) then return false end
  lock.fence = confirmed(lock, { 'INCR', 'fence' })
  return lock.fence
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
