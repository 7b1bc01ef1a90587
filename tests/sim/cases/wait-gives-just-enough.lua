-- WAIT answers as soon as it has the replicas that it was asked for, so it need not count them all.
-- expect: --clients 1 --replicas 2 | invariant=violated
-- real
function acquire(lock)
  local replies = redis.pipeline({ 'SET', lock.key, uuid(), 'NX', 'PX', lock.ttl }, { 'WAIT', 1, 100 })
  if replies[2] == 1 then redis.call('SET', 'counted', 1) end
  return replies[1]
end
function release(lock) redis.call('DEL', lock.key) end
function invariant(world) return world.keys.counted == nil end
