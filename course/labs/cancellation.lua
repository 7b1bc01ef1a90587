-- Lab cancellation. What if acquire never hears its answer?
-- 如果 acquire 没能等到回复，会怎样？

-- Only the owner may delete the key. 只有持有者才能删除 key。
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function acquire(lock)
  lock.token = uuid()
  return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
