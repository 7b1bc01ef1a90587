-- The leaked watchdog goes on only while its first call takes 1 ms and its second 2 ms.
-- expect: --faults none --clients 1 --attempts 1 | stuck=violated
-- expect: --faults none --clients 1 --attempts 1 --latency 0ms | stuck=safe
-- by: check
local function took(ms, lock)
  local elapsed = stopwatch()
  redis.call('PEXPIRE', lock.key, lock.ttl)
  return elapsed() == ms
end
function acquire(lock)
  if not redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) then return false end
  spawn(function() repeat sleep(1000) until not (took(1, lock) and took(2, lock)) end)
  return true
end
function release(lock) end
