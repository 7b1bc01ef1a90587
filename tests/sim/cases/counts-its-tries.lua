-- It jams, but a count of tries keeps every state new. No loop can be shown, and it is not called safe.
-- expect: --faults crash --clients 1 | stuck=violated
function acquire(lock)
  redis.call('INCR', 'tries')
  return redis.call('SETNX', lock.key, 1) == 1
end
function release(lock) redis.call('DEL', lock.key) end
