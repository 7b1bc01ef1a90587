-- Acquire waits once more after it has started the watchdog, which a cancel there leaves running.
-- expect: --faults cancel --clients 2 | stuck=violated
-- expect: --faults none --clients 2 | stuck=safe
-- real
function acquire(lock)
  if not redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) then return false end
  spawn(function()
    while not lock.done do
      redis.try('PEXPIRE', lock.key, lock.ttl)
      sleep(lock.ttl // 3)
    end
  end)
  sleep(1)
  return true
end
function release(lock)
  lock.done = true
  redis.call('DEL', lock.key)
end
