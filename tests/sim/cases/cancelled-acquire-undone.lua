-- The undo comes after the SET that was on its way, so it always finds the key.
-- expect: --faults cancel --clients 2 | stuck=safe double-hold=safe
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
function release(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
function acquire(lock)
  lock.token = uuid()
  local answered, won = pcall(redis.call, 'SET', lock.key, lock.token, 'NX')
  if not answered then release(lock) end
  return answered and won
end
