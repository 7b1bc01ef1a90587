-- The request takes a lock that is too short, and leaves the work and the release to a worker.
-- expect: --faults none --clients 2 | double-hold=violated
function acquire(lock) return redis.call('SET', lock.key, 1, 'NX', 'PX', 5000) end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  if acquire(lock) then spawn(function() sleep(1) work() release(lock) end) end
end
