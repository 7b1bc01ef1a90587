-- Each raises a flag, sees the other's, and backs off for as long as the other does.
-- expect: --faults none --clients 2 | stuck=violated double-hold=safe
function acquire(lock)
  lock.token = uuid()
  while true do
    redis.call('SADD', lock.key, lock.token)
    if redis.call('SCARD', lock.key) == 1 then return true end
    redis.call('SREM', lock.key, lock.token)
    sleep(100)
  end
end
function release(lock) redis.call('SREM', lock.key, lock.token) end
