-- The delete may have run before the pause cost its reply, so the second one takes the next holder's znode.
-- expect: --faults pause --clients 2 | foreign-release=violated stuck=violated
-- expect: --faults slow-work --clients 2 | foreign-release=safe
function acquire(lock)
  lock.token = uuid()
  return zk.create('/lock', { data = lock.token })
end
function release(lock)
  repeat until pcall(zk.delete, '/lock')
end
