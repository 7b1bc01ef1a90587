-- A restart from an old snapshot brings back a key that was released, and it has no TTL.
-- expect: --faults restart --clients 1 | stuck=violated
-- expect: --faults restart --clients 1 --persistence snapshot | stuck=violated
-- expect: --faults restart --clients 1 --persistence none | stuck=safe
-- real
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', lock.key) end
