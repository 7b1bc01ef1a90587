-- Modelled on .NET DistributedLock.Redis, one database: random 10..800 ms waits, 90% validity, extension at 30%.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local EXTEND = [[
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
return redis.call('PEXPIRE', KEYS[1], ARGV[2])]]
function acquire(lock)
  local min_validity = lock.ttl * 0.9
  while true do
    lock.token = uuid()
    local clock = stopwatch()
    if redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then
      if clock() <= lock.ttl - min_validity then break end
      redis.try('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token)
    end
    sleep(10 + math.random() * 790)
  end
  spawn(function()
    local lease = stopwatch()
    while true do
      sleep(min_validity / 3)
      if lock.done then return end
      if lease() > lock.ttl then return log('handle lost') end
      local next_lease = stopwatch()
      local reply = redis.try('EVAL', EXTEND, 1, lock.key, lock.token, lock.ttl)
      if reply == 0 then return log('handle lost') end
      if reply == 1 then lease = next_lease end
    end
  end)
  return true
end
function release(lock)
  lock.done = true
  redis.call('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token)
end
