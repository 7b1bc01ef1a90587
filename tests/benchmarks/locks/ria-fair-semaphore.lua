-- Modelled on Redis in Action's fair semaphore: a counter ranks the owners, float seconds time them out.
function acquire(lock)
  local id, owners, t = uuid(), lock.key .. ':owner', now() / 1000
  lock.token = id
  local ticket = redis.pipeline({ 'MULTI' }, { 'ZREMRANGEBYSCORE', lock.key, '-inf', t - lock.ttl / 1000 },
    { 'ZINTERSTORE', owners, 2, owners, lock.key, 'WEIGHTS', 1, 0 }, { 'INCR', lock.key .. ':counter' },
    { 'EXEC' })[5][3]
  local rank = redis.pipeline({ 'MULTI' }, { 'ZADD', lock.key, t, id }, { 'ZADD', owners, ticket, id },
    { 'ZRANK', owners, id }, { 'EXEC' })[5][3]
  if rank < lock.holders then return true end
  release(lock)
  return false
end
function release(lock)
  redis.pipeline({ 'MULTI' }, { 'ZREM', lock.key, lock.token }, { 'ZREM', lock.key .. ':owner', lock.token },
    { 'EXEC' })
end
