-- Every newcomer gets the first lock, and gives it back since the second is a dead holder's.
-- expect: --faults crash --clients 1 | stuck=violated
-- expect: --faults none --clients 2 | stuck=safe
function acquire(lock)
  if lock.key == 'b' then return redis.call('SET', 'b', 1, 'NX') end
  return redis.call('SET', 'a', 1, 'NX', 'PX', lock.ttl)
end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  local a, b = { key = 'a', ttl = lock.ttl }, { key = 'b' }
  if not acquire(a) then return end
  if acquire(b) then purchase(lock) release(b) end
  release(a)
end
