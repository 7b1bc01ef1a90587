-- Modelled on bsm/redislock: the lease is also the deadline, exponential back-off 16..512 ms, Lock.TTL().
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local LEFT = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PTTL', KEYS[1]) end return -3]]
function acquire(lock)
  lock.token = uuid()
  local clock, count = stopwatch(), 0
  while not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) do
    count = count + 1
    local pause = math.max(16, math.min(512, 2 << math.min(count, 25)))
    local left = lock.ttl - clock()
    if pause >= left then
      sleep(math.max(left, 0))
      return false
    end
    sleep(pause)
  end
  if redis.call('EVAL', LEFT, 1, lock.key, lock.token) > 0 then log('the lock is still mine') end
  return true
end
function release(lock)
  if redis.call('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) ~= 1 then log('lock not held') end
end
