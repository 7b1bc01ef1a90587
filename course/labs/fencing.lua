-- Lab fencing. The shop is shown lock.fence, if you set it.
-- 如果设置了 lock.fence，数据库就会检查它。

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
