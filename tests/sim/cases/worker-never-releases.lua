-- The worker that the request starts takes the lock, and keeps it.
-- expect: --faults none --clients 2 | no-progress=violated
-- expect: --faults none --clients 1 | no-progress=safe
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function acquire(lock)
  lock.token = uuid()
  return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
end
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
function request(lock)
  spawn(function()
    sleep(1)
    if acquire(lock) then purchase(lock) end
  end)
end
