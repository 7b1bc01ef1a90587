-- After a hundred polls it goes on without the lock.
-- expect: --faults none --clients 2 | double-hold=violated
function acquire(lock)
  for _ = 1, 100 do
    if redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) then break end
    sleep(50)
  end
  return true
end
function release(lock) redis.call('DEL', lock.key) end
