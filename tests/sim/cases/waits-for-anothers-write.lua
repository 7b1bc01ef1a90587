-- A worker writes the key, and the request reads it and sends WAIT. Only Redis 7.0 then waits for that write.
-- expect: --faults failover --clients 2 | double-hold=violated
-- expect: --faults failover --clients 2 --wait-scope own | double-hold=violated
-- expect: --faults failover --clients 2 --wait-scope all | double-hold=safe
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
function acquire(lock)
  lock.token = uuid()
  if not parallel(function() return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) end) then
    return false
  end
  local replies = redis.pipeline({ 'GET', lock.key }, { 'WAIT', 1, 1000 })
  return replies[1] == lock.token and replies[2] == 1
end
