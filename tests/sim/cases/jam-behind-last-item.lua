-- A sale leaves the key for ever. Only a newcomer for whom an item is left asks for the lock.
-- expect: --faults none --clients 1 | stuck=violated
-- expect: --faults none --clients 1 --stock 1 | stuck=safe
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) end
function request(lock)
  if db.stock() > 0 and acquire(lock) then purchase(lock) release(lock) end
end
