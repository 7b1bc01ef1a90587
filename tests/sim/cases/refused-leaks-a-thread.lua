-- Even a refused request leaves a thread that never ends. Newcomers still keep coming, and do not pile up.
-- expect: --faults crash --clients 1 | stuck=violated
-- expect: --faults none --clients 1 | stuck=safe
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  spawn(function() while true do sleep(5000) end end)
  if acquire(lock) then purchase(lock) release(lock) end
end
