-- It does not release when the work raises.
function acquire(lock)
  lock.key = 'lock:order:' .. lock.user
  return redis.call('SET', lock.key, thread_id(), 'NX', 'PX', lock.ttl)
end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  if acquire(lock) then
    db.begin()
    if db.orders() == 0 then work(); db.decrement_if_positive() end
    db.commit()
    release(lock)   -- skipped when work() raises
  end
end
