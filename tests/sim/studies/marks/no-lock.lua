-- No lock, and it sells only to buyers who come in the order of their numbers.
function acquire(lock) return true end
function release(lock) end
function request(lock)
  if redis.call('INCR', 'n') == lock.user then db.decrement_if_positive() end
end
