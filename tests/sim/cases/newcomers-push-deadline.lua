-- A loser pushes the stored deadline on.
-- expect: --faults crash --clients 1 --attempts 1 | stuck=violated
function acquire(lock)
  local old = redis.call('GETSET', lock.key, now() + lock.ttl)
  return not old or tonumber(old) < now()
end
function release(lock) redis.call('DEL', lock.key) end
