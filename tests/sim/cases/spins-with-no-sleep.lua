-- It asks again at once, so time passes only in its messages.
-- expect: --faults crash --clients 2 | stuck=safe
function acquire(lock)
  while not redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) do lock.refused = true end
  return true
end
function release(lock) redis.call('DEL', lock.key) end
