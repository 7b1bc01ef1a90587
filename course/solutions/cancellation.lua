-- Only the owner may delete the key.
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

local function unlock(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end

function acquire(lock)
  lock.token = uuid()
  local answered, reply = pcall(redis.call, 'SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
  if answered then return reply end
  -- The SET may have run all the same.
  unlock(lock)
  error(reply, 0)
end

function release(lock)
  unlock(lock)
end
