-- The request ends with no release. Its watchdog lives on for a while, but is not inside.
-- expect: --faults none --clients 2 | double-hold=safe
function acquire(lock)
  if not redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) then return false end
  spawn(function() sleep(3 * lock.ttl) end)
  return true
end
function release(lock) end
function request(lock) if acquire(lock) then work() end end
