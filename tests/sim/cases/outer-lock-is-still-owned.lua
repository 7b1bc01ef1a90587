-- To release the inner lock gives up nothing of the outer one, whose key the next request's release deletes.
-- expect: --faults slow-work --clients 2 | foreign-release=violated
function acquire(lock) return lock.key == 'inner' or redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) end
function release(lock) if lock.key ~= 'inner' then redis.call('DEL', lock.key) end end
function purchase(lock)
  local inner = { key = 'inner' }
  acquire(inner)
  release(inner)
  work()
end
