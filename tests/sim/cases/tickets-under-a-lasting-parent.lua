-- A parent that the design has made itself stays, and so does its sequence.
-- expect: --faults none --clients 2 | stuck=safe no-progress=safe double-hold=safe
function setup() zk.create('/serving', { data = 0 }) zk.create('/queue') end
function acquire(lock)
  local ticket = zk.create('/queue/n-', { ephemeral = true, sequential = true })
  lock.number = tonumber(ticket:sub(-10))
  lock.path = ticket
  while true do
    local _, changed = zk.watch('/serving')
    if tonumber(zk.get('/serving')) == lock.number then return true end
    changed()
  end
end
function release(lock)
  zk.set('/serving', lock.number + 1)
  zk.delete(lock.path)
end
