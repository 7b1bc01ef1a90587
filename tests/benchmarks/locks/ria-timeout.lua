-- Modelled on Redis in Action's lock with a time-out: 1 ms polls for 10 s, TTL repair, WATCH release.
function acquire(lock)
  lock.token = uuid()
  local seconds, stop = math.ceil(lock.ttl / 1000), now() / 1000 + 10
  while now() / 1000 < stop do
    if redis.call('SETNX', lock.key, lock.token) == 1 then
      redis.call('EXPIRE', lock.key, seconds)
      return true
    elseif redis.call('TTL', lock.key) < 0 then
      redis.call('EXPIRE', lock.key, seconds)
    end
    sleep(1)
  end
  return false
end
function release(lock)
  repeat
    redis.call('WATCH', lock.key)
    if redis.call('GET', lock.key) ~= lock.token then return redis.call('UNWATCH') end
    redis.call('MULTI')
    redis.call('DEL', lock.key)
  until redis.call('EXEC')
end
