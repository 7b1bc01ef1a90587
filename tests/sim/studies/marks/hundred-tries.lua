-- A right answer that tries a hundred times.
local UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0"
function acquire(lock)
  lock.token = uuid()
  for _ = 1, 100 do
    if redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return true end
    sleep(100)
  end
  return false
end
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
