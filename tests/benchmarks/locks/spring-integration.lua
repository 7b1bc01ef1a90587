-- Modelled on Spring Integration's RedisLockRegistry (spin): a local lock, one id a process, tryLock(3 s).
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local client_id, guard = uuid(), mutex()
local OBTAIN = [[
local owner = redis.call('GET', KEYS[1])
if owner == ARGV[1] then redis.call('PEXPIRE', KEYS[1], ARGV[2]) return true end
if not owner then redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) return true end
return false]]
local locked_at = {}
function acquire(lock)
  local ends = now() + 3000
  guard:lock()
  local ok, got = pcall(function()
    while not redis.call('EVAL', OBTAIN, 1, lock.key, client_id, lock.ttl) do
      if now() >= ends then return false end
      sleep(100)
    end
    return true
  end)
  if ok and got then
    locked_at[lock.key] = now()
    return true
  end
  guard:unlock()
  if not ok then error(got, 0) end
  return false
end
function release(lock)
  local removed = redis.try('EVAL', DELETE_IF_MINE, 1, lock.key, client_id)
  guard:unlock()
  if removed ~= 1 then error('expired in the store; locked at ' .. locked_at[lock.key]) end
end
