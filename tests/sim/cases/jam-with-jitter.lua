-- No draw gets a waiter past a key that has no TTL.
-- expect: --faults crash --clients 2 | stuck=violated
function acquire(lock)
  while redis.call('SETNX', lock.key, 1) == 0 do sleep(random(50, 150)) end
  return true
end
function release(lock) redis.call('DEL', lock.key) end
