-- Modelled on Redis in Action's basic semaphore: a sorted set scored by the client's float seconds.
function acquire(lock)
  lock.token = uuid()
  local t = now() / 1000
  local replies = redis.pipeline({ 'MULTI' }, { 'ZREMRANGEBYSCORE', lock.key, '-inf', t - lock.ttl / 1000 },
    { 'ZADD', lock.key, t, lock.token }, { 'ZRANK', lock.key, lock.token }, { 'EXEC' })
  if replies[5][3] < lock.holders then return true end
  redis.call('ZREM', lock.key, lock.token)
  return false
end
function release(lock) redis.call('ZREM', lock.key, lock.token) end
