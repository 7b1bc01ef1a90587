local RENEW = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
  return 0
]]
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

local function watch(lock)
  repeat
    sleep(lock.ttl // 3)
    -- 0 means that the lock is lost. A call that fails gives nil, and is tried again.
  until lock.released or redis.try('EVAL', RENEW, 1, lock.key, lock.token, lock.ttl) == 0
end

function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  spawn(function() watch(lock) end)
  return true
end

function release(lock)
  lock.released = true
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
