-- Modelled on ShedLock's Redis provider: one try, lockAtMostFor, and a lockAtLeastFor of a tenth of that.
local host = uuid()
function acquire(lock)
  local created = now()
  lock.at_least_until = created + lock.ttl // 10
  lock.token = string.format('ADDED:%d@%s', now(), host)
  local ms = created + lock.ttl - now()
  if ms > 0 and redis.call('SET', lock.key, lock.token, 'NX', 'PX', ms) then return true end
  log('not executing: it is locked')
  return false
end
function release(lock)
  local keep = lock.at_least_until - now()
  if keep <= 0 then
    redis.call('DEL', lock.key)
  else
    redis.call('SET', lock.key, string.format('ADDED:%d@%s', now(), host), 'XX', 'PX', keep)
  end
end
