-- Inside MULTI, WAIT does not count the SET beside it, so a replica that is cut off is promoted without the key.
-- expect: --clients 2 --faults split-brain | double-hold=violated
-- real
function acquire(lock)
  lock.token = uuid()
  local replies = redis.pipeline({ 'MULTI' }, { 'SET', lock.key, lock.token, 'NX' }, { 'WAIT', lock.replicas, 100 },
    { 'EXEC' })[4]
  return replies[1] and replies[2] >= lock.replicas
end
function release(lock) redis.call('DEL', lock.key) end
