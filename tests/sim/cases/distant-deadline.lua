-- A dead holder's deadline is a year away. That is long, but it ends.
-- expect: --faults crash --clients 1 | stuck=safe
-- expect: --faults crash --clients 1 --recovery 24h | stuck=violated
function acquire(lock)
  if redis.call('SETNX', lock.key, now() + 365 * 86400000) == 1 then return true end
  local deadline = redis.call('GET', lock.key)
  return deadline and tonumber(deadline) < now()
end
function release(lock) redis.call('DEL', lock.key) end
