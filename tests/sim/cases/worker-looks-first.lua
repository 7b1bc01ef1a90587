-- The request's worker sees the key, which has no TTL, and does not ask.
-- expect: --faults crash --clients 1 | stuck=violated
-- expect: --faults none --clients 2 | stuck=safe no-progress=safe
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  spawn(function()
    if not redis.call('GET', lock.key) and acquire(lock) then purchase(lock) release(lock) end
  end)
end
