-- The second client asks only once both replicas have the first one's key. During a split no master has both.
-- expect: --clients 2 --replicas 2 --faults split-brain | double-hold=safe
function acquire(lock)
  if db.insert_lock('first', 'x') then
    local replies = redis.pipeline({ 'SET', lock.key, uuid(), 'NX' }, { 'WAIT', 2, 100 })
    return replies[1] and replies[2] == 2 and db.insert_lock('done', 'x')
  end
  return db.delete_lock('done') and redis.call('SET', lock.key, uuid(), 'NX')
end
function release(lock) redis.call('DEL', lock.key) end
