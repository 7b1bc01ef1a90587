-- Modelled on retools' Lock: a float-second deadline as the value, GETSET take-over, ten polls of 1 s.
local function time() return now() / 1000 end
function acquire(lock)
  local remaining, lease = 10, lock.ttl / 1000
  while remaining >= 0 do
    lock.started = time()
    local stamp = tostring(time() + lease + 1)
    if redis.call('SETNX', lock.key, stamp) == 1 then return true end
    local seen = redis.call('GET', lock.key)
    if seen and tonumber(seen) < time() and redis.call('GETSET', lock.key, stamp) == seen then return true end
    remaining = remaining - 1
    if remaining >= 0 then sleep(1000) end
  end
  error('timed out waiting for the lock')
end
function release(lock)
  if time() - lock.started < lock.ttl / 1000 then redis.call('DEL', lock.key) end
end
