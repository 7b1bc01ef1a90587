-- It stores the time in whole seconds, and never looks at it.
-- expect: --faults crash --clients 1 | stuck=violated
function acquire(lock)
  while redis.call('SETNX', lock.key, now() // 1000) == 0 do sleep(100) end
  return true
end
function release(lock) redis.call('DEL', lock.key) end
