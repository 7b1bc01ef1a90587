-- A right lock, whose request leaves the purchase and the release to a worker.
-- expect: --faults none --clients 2 | no-progress=safe double-hold=safe
-- expect: --faults crash --clients 2 | stuck=safe
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function acquire(lock)
  lock.token = uuid()
  return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
end
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
function request(lock)
  if acquire(lock) then spawn(function() pcall(purchase, lock) release(lock) end) end
end
