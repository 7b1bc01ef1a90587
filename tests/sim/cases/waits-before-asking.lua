-- Release does nothing, and the next request waits for the key to expire before it asks.
-- expect: --faults none --clients 2 | no-progress=violated
function acquire(lock) return redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) end
function release(lock) end
function request(lock)
  while redis.call('EXISTS', lock.key) == 1 do sleep(5000) end
  if acquire(lock) then purchase(lock) release(lock) end
end
