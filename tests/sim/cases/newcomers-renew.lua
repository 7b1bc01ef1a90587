-- Each tries once, and renews the key even so. Only newcomers who come often enough keep it alive.
-- expect: --faults crash --clients 1 --attempts 1 | stuck=violated
function acquire(lock)
  local won = redis.call('SET', lock.key, 1, 'NX', 'PX', 500)
  if not won then redis.call('PEXPIRE', lock.key, 500) end
  return won
end
function release(lock) redis.call('DEL', lock.key) end
