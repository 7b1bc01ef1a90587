-- A user who has bought is turned away by a set that acquire keeps. No lock is blocked.
-- expect: --faults none --clients 2 --users 1 | stuck=safe no-progress=safe
function acquire(lock)
  return redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) and redis.call('SADD', 'bought', lock.user) >= 0
end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  if redis.call('SISMEMBER', 'bought', lock.user) == 0 and acquire(lock) then purchase(lock) release(lock) end
end
