-- Modelled on Ruby's redis-mutex: float-second deadlines, block for 1 s, sleep 0.1 s, GETSET take-over.
local function try_lock(lock)
  local t = now() / 1000
  lock.expires_at = t + lock.ttl / 1000
  local seen
  repeat
    if redis.call('SETNX', lock.key, tostring(lock.expires_at)) == 1 then return true end
    seen = redis.call('GET', lock.key)
  until seen
  if tonumber(seen) > t then return false end
  return tonumber(redis.call('GETSET', lock.key, tostring(lock.expires_at)) or '0') <= t
end
function acquire(lock)
  local start = now() / 1000
  while now() / 1000 - start < 1 do
    if try_lock(lock) then return true end
    sleep(0.1 * 1000)
  end
  return false
end
function release(lock)
  if redis.call('GET', lock.key) == tostring(lock.expires_at) then redis.call('DEL', lock.key) end
end
