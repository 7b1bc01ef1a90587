design = {
  title = { en = "Check, lock, check again, in one transaction", zh = "在同一个事务里：先查，加锁，再查" },
  lesson = {
    en = "Under repeatable read the second check sees the snapshot of the first, and misses the new order.",
    zh = "可重复读下，第二次查询读的还是第一次的快照，看不到别人刚提交的订单，于是重复下单。",
  },
  mended_by = 'unique-order',
  users = 1,
  stock = 2,
  claims = {
    { faults = 'none', isolation = 'repeatable-read', violated = { 'duplicate-order' }, holds = { 'double-hold' } },
    { faults = 'none', isolation = 'read-committed', holds = 'all' },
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
  if db.orders() == 0 then
    work()
    db.decrement_if_positive()
  end
  db.commit()
end

function request(lock)
  db.begin()
  if db.orders() > 0 or not acquire(lock) then return db.rollback() end
  local ok, err = pcall(order)
  if not ok then db.rollback() end
  release(lock)
  if not ok then error(err, 0) end
end
