-- It steals a lock whose stamp is over five minutes ahead, which only a long jump brings about.
-- expect: --faults client-clock --clients 2 | double-hold=violated
function acquire(lock)
  local stamp = redis.call('SET', lock.key, now(), 'NX', 'GET', 'PX', lock.ttl)
  return not stamp or tonumber(stamp) > now() + 300000
end
function release(lock) redis.call('DEL', lock.key) end
