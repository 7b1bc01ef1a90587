-- Unlock forgets its token before its first wait, so after a cancel nobody can free a key with no TTL.
-- expect: --faults cancel --clients 2 | stuck=violated double-hold=safe
-- real
local UNLOCK = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local function unlock(lock)
  local token = lock.token
  lock.token = nil
  sleep(1) -- it waits for a connection from the pool
  redis.call('EVAL', UNLOCK, 1, lock.key, token)
end
function release(lock)
  repeat until pcall(unlock, lock) or not lock.token
end
function acquire(lock)
  lock.token = uuid()
  local ok, won = pcall(redis.call, 'SET', lock.key, lock.token, 'NX')
  if not ok then release(lock) end
  return ok and won
end
