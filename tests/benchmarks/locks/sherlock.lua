-- Modelled on sherlock's RedisLock: a 10 s float budget counted down in steps of 0.1 s, whole-second expiry.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local TAKE = [[
local won = redis.call('SETNX', KEYS[1], ARGV[1])
if won == 1 then redis.call('EXPIRE', KEYS[1], ARGV[2]) end
return won]]
function acquire(lock)
  local budget, interval = 10, 0.1
  while budget >= 0 do
    local owner = uuid()
    if redis.call('EVAL', TAKE, 1, lock.key, owner, math.ceil(lock.ttl / 1000)) == 1 then
      lock.token = owner
      return true
    end
    budget = budget - interval
    if budget > 0 then sleep(interval * 1000) end
  end
  error('time-out elapsed')
end
function release(lock)
  if redis.call('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) ~= 1 then error('not held by this instance') end
end
