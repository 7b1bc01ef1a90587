-- Each newcomer leaves a key of its own. That no loop can be shown is no mistake in the design.
-- expect: --faults crash --clients 1 | stuck=!safe
function acquire(lock)
  redis.call('SET', 'seen:' .. lock.user, 1)
  return redis.call('SETNX', lock.key, 1) == 1
end
function release(lock) redis.call('DEL', lock.key) end
