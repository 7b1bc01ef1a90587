-- Lab one-order. Here the calling code is yours too.
-- 这个实验里，调用代码也由你来写。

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

function request(lock)
  db.begin()
  if acquire(lock) then
    local ok, err = pcall(order)
    release(lock)
    if not ok then error(err, 0) end -- which rolls back
  end
  db.commit()
end
