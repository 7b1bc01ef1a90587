-- Lab split-brain. Which master gave you this fence?
-- 这个 fence 是哪个主节点发的？

-- Only the owner may delete the key. 只有持有者才能删除 key。
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  lock.fence = redis.call('INCR', 'fence')
  return true
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
