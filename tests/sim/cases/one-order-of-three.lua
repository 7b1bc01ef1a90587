-- Only one of the six orders of three children lets the youngest in.
-- expect: --faults none --clients 3 | double-hold=violated
function acquire(lock)
  lock.path = zk.create('/lock/n-', { ephemeral = true, sequential = true })
  local names = zk.children('/lock')
  if #names == 1 or (#names == 3 and '/lock/' .. names[1] == lock.path and names[2] < names[3]) then return true end
  work()
  zk.delete(lock.path)
  return false
end
function release(lock) zk.delete(lock.path) end
