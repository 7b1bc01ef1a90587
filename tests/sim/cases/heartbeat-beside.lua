-- A heartbeat's calls and sleeps are no part of the wait for the lock.
-- expect: --faults crash --clients 1 --recovery 31s | stuck=safe
function acquire(lock) return redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  spawn(function() redis.call('PING') sleep(1000) end)
  if acquire(lock) then purchase(lock) release(lock) end
end
