-- Whether or not it got the main lock, which has no TTL, it then takes one for its log.
-- expect: --faults crash --clients 1 | stuck=violated
function acquire(lock) return lock.key == 'log' or redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  if acquire(lock) then purchase(lock) release(lock) end
  local journal = { key = 'log' }
  if acquire(journal) then release(journal) end
end
