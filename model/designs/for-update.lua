design = {
  title = { en = "A pessimistic lock: SELECT ... FOR UPDATE", zh = "悲观锁：SELECT ... FOR UPDATE" },
  lesson = {
    en = "The lock and the sale are one transaction. A holder that loses its connection loses both, and sells nothing.",
    zh = "锁和扣减在同一个事务里：持有者的连接一断，锁没了，扣减也提交不了，所以不会超卖。",
  },
  claims = {
    { faults = 'pause', violated = { 'double-hold' } },
    { faults = { 'slow-work', 'crash', 'exception' }, holds = 'all' },
    { faults = 'all', clients = 2, holds = { 'oversell', 'lost-update' } },
  },
}

function acquire(lock)
  db.begin()
  lock.stock = db.stock_for_update()
  return true
end

function release(lock)
  db.commit()
end

function purchase(lock)
  work()
  if lock.stock > 0 then db.sell(lock.stock - 1) end
end
