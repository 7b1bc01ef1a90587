design = {
  title = { en = "Two rows, locked in either order", zh = "两行记录，加锁顺序不一致" },
  lesson = {
    en = "The database ends the deadlock by rolling one back. A buyer who swallows that error goes on with no lock.",
    zh = "数据库发现死锁后会回滚其中一个事务；吞掉这个异常继续往下走，就是在没有锁的情况下扣库存。",
  },
  mended_by = 'for-update',
  clients = 2,
  claims = {
    { faults = 'none', violated = { 'double-hold', 'oversell' }, holds = { 'stuck' } },
  },
}

-- Two paths through the service lock the coupon and the product in opposite orders.
local function lock_rows()
  local coupon_first = random(0, 1) == 1
  if coupon_first then db.insert_lock('coupon', 'taken') end
  db.stock_for_update()
  if not coupon_first then db.insert_lock('coupon', 'taken') end
  db.delete_lock('coupon')
end

function acquire(lock)
  db.begin()
  pcall(lock_rows) -- the mistake: after a deadlock there is no transaction
  return true
end

function release(lock)
  db.commit()
end
