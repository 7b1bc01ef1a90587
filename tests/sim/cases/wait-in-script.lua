-- WAIT inside a script answers at once, and does not count that script's writes.
-- expect: --faults failover --clients 2 | double-hold=violated
local LOCK = [[return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) and redis.call('WAIT', 1, 1000) == 1]]
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
function acquire(lock)
  lock.token = uuid()
  return redis.call('EVAL', LOCK, 1, lock.key, lock.token, lock.ttl)
end
