-- A parent that was made on the way need be no container, so nobody can count on its going.
-- expect: --faults none --clients 2 | stuck=violated no-progress=violated double-hold=safe
function acquire(lock)
  local exists, changed = zk.watch('/lock')
  if exists then changed() end
  return zk.create('/lock/holder', { ephemeral = true })
end
function release(lock) zk.delete('/lock/holder') end
