-- The watchdog never stops, since 0 is true.
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  spawn(function() repeat sleep(lock.ttl / 3) until not redis.call('EVAL',
    "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end return 0",
    1, lock.key, lock.token, lock.ttl) end)
  return true
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
