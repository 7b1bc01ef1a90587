-- Release deletes the wrong key. The next request sees the right one, and turns away.
-- expect: --faults none --clients 2 | no-progress=violated
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', 'typo') end
function request(lock)
  if redis.call('EXISTS', lock.key) == 0 and acquire(lock) then purchase(lock) release(lock) end
end
