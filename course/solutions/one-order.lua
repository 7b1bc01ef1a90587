design = { users = 1, stock = 2 }

function acquire(lock)
  lock.key = 'lock:order:' .. lock.user
  return redis.call('SET', lock.key, thread_id(), 'NX', 'PX', lock.ttl)
end

function release(lock)
  redis.call('DEL', lock.key)
end

local function order()
  if db.orders() > 0 then return end
  work()
  db.decrement_if_positive()
end

function purchase(lock)
  db.begin()
  local ok, err = pcall(order)
  if ok then db.commit() else db.rollback() end
  if not ok then error(err, 0) end
end
