-- A request that sees the key does not even ask. The key has no TTL.
-- expect: --faults crash --clients 1 | stuck=violated
-- expect: --faults none --clients 2 | stuck=safe
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  if redis.call('EXISTS', lock.key) == 0 and acquire(lock) then purchase(lock) release(lock) end
end
