-- A newcomer polls every 100 ms, and a leaked watchdog renews every 29.999 s.
-- expect: --faults none --clients 1 | stuck=violated
function acquire(lock)
  while not redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) do sleep(100) end
  spawn(function() repeat sleep(lock.ttl - 1) until redis.call('PEXPIRE', lock.key, lock.ttl) == 0 end)
  return true
end
function release(lock) end
