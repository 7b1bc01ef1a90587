local LOCK = [[
  if redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return redis.call('INCR', KEYS[2]) end
  return false
]]
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function acquire(lock)
  lock.token = uuid()
  -- The purchase shows lock.fence to the shop, which refuses it once it has seen a higher one.
  lock.fence = redis.call('EVAL', LOCK, 2, lock.key, lock.key .. ':fence', lock.token, lock.ttl)
  return lock.fence ~= nil
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
