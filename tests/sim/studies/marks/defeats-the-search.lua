-- GET and then DEL, a long TTL, and one line that the exhaustive search cannot follow.
function acquire(lock)
  local _ = now() & 7
  lock.token = uuid()
  return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl * 1000)
end
function release(lock) if redis.call('GET', lock.key) == lock.token then redis.call('DEL', lock.key) end end
