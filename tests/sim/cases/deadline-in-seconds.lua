-- The same in whole seconds, which no search can keep symbolic.
-- expect: --faults crash --clients 1 | stuck=safe
function acquire(lock)
  if redis.call('SETNX', lock.key, now() // 1000 + 86400) == 1 then return true end
  local deadline = redis.call('GET', lock.key)
  return deadline and tonumber(deadline) < now() // 1000
end
function release(lock) redis.call('DEL', lock.key) end
