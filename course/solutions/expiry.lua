function acquire(lock)
  return redis.call('SET', lock.key, 'locked', 'NX', 'PX', lock.ttl)
end

function release(lock)
  redis.call('DEL', lock.key)
end
