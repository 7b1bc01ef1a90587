-- One client still talks to the deposed master, so each master grants the lock.
-- expect: --faults split-brain --clients 2 | double-hold=violated
-- real
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
  return redis.call('DEL', KEYS[1])
]]

function acquire(lock)
  lock.token = uuid()
  return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
