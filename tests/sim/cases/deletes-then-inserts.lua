-- Under repeatable read, two who delete a missing row both lock its gap, and then neither can insert.
-- expect: --faults none --clients 2 --isolation repeatable-read | invariant=violated stuck=safe
-- expect: --faults none --clients 2 --isolation read-committed | invariant=safe
function acquire(lock)
  db.begin()
  db.delete_lock(lock.key)
  local ok = pcall(db.insert_lock, lock.key, 'taken')
  if not ok then redis.call('SET', 'deadlock', 1) end
  return ok
end
function release(lock) db.rollback() end
function invariant(world) return not world.keys.deadlock end
