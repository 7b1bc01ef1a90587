-- The SETNX of a cancelled acquire still runs, and nobody frees a key that they do not know they have.
-- expect: --faults cancel --clients 2 | stuck=violated double-hold=safe
-- expect: --faults exception --clients 2 | stuck=safe
-- real
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', lock.key) end
