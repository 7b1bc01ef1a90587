-- A crash blocks the lock for 35 days.
function acquire(lock)
  return redis.call('SET', lock.key, 'x', 'NX', 'PX', lock.ttl * 100000)
end
function release(lock) redis.call('DEL', lock.key) end
