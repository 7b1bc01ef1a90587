-- It renews whoever's key is there.
local UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0"
function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  spawn(function()
    while true do sleep(lock.ttl // 3); if lock.done then return end; redis.call('PEXPIRE', lock.key, lock.ttl) end
  end)
  return true
end
function release(lock) lock.done = true; redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
