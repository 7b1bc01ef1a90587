-- It waits by BLPOP as if by an exact timer, and the server may answer 100 ms late.
-- expect: --faults none --clients 2 --lease 2s --work 1940ms | double-hold=violated
-- expect: --faults none --clients 2 --lease 2s --work 1850ms | double-hold=safe
-- real
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  redis.call('BLPOP', 'nothing', 1)
  return true
end
