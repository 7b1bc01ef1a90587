design = {
  title = { en = "One order a user", zh = "一人一单" },
  lesson = {
    en = "The guarded decrement saves the stock, but only the lock keeps a user to one order, and it expires.",
    zh = "带条件的扣减保住了库存，但“一人一单”全靠这把锁；业务超时后锁过期，就会重复下单。",
  },
  users = 1,
  stock = 2,
  claims = {
    { faults = 'slow-work', violated = { 'duplicate-order' } },
    { faults = 'none', holds = 'all' },
    { faults = 'all', holds = { 'oversell' } },
  },
}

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
