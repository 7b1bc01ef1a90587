-- Lab expiry. What if the holder never comes back?
-- 如果持有者再也不回来，会怎样？

function acquire(lock)
  return redis.call('SETNX', lock.key, 'locked') == 1
end

function release(lock)
  redis.call('DEL', lock.key)
end
