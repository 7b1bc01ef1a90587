-- Lab ownership. Whose key does release delete?
-- release 删掉的是谁的 key？

function acquire(lock)
  return redis.call('SET', lock.key, 'locked', 'NX', 'PX', lock.ttl)
end

function release(lock)
  redis.call('DEL', lock.key)
end
