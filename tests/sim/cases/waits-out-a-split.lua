-- A WAIT with no limit blocks on the new master until the old one has joined it, and no longer.
-- expect: --clients 2 --replicas 2 --faults split-brain | stuck=safe
function acquire(lock)
  return redis.pipeline({ 'SET', lock.key, uuid(), 'NX', 'PX', lock.ttl }, { 'WAIT', 2, 0 })[1]
end
function release(lock) redis.call('DEL', lock.key) end
