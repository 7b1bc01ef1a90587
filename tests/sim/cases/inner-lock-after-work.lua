-- Each newcomer works under the outer lock, and is then refused the inner one, which is a dead holder's.
-- expect: --faults crash --clients 1 | stuck=violated
function acquire(lock)
  if lock.key == 'stock' then return redis.call('SETNX', lock.key, 1) == 1 end
  return redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl)
end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  if not acquire(lock) then return end
  work()
  local inner = { key = 'stock' }
  if acquire(inner) then purchase(lock) release(inner) end
  release(lock)
end
