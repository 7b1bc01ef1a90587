function acquire(lock)
  return redis.call('SETNX', lock.key, 'locked') == 1
end

function release(lock)
  redis.call('DEL', lock.key)
end
