-- Once the empty parent has gone, the tickets begin again at a number that has been served.
-- expect: --faults none --clients 2 | stuck=violated no-progress=violated
function setup() zk.create('/serving', { data = 0 }) end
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
