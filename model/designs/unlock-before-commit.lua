design = {
  title = { en = "The lock inside the transaction", zh = "锁加在事务里面：先解锁，后提交" },
  lesson = {
    en = "The next holder gets in before the commit, counts no order, and places a second.",
    zh = "解锁时事务还没提交，下一个持有者查不到订单，于是又下了一单。",
  },
  mended_by = 'one-order',
  users = 1,
  stock = 2,
  claims = {
    { faults = 'none', violated = { 'duplicate-order' }, holds = { 'double-hold', 'oversell' } },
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

function request(lock)
  db.begin()
  if acquire(lock) then
    local ok, err = pcall(order)
    release(lock)
    if not ok then error(err, 0) end -- which rolls back
  end
  db.commit()
end
