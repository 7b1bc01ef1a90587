design = {
  title = { en = "No lock: decrement where stock > 0", zh = "不加锁：带 stock > 0 条件的扣减" },
  lesson = {
    en = "The database checks and writes in one statement, so no fault can oversell. It excludes nobody.",
    zh = "检查和扣减在同一条语句里完成，任何故障都不会超卖；但它不提供互斥。",
  },
  claims = {
    { faults = 'none', violated = { 'double-hold' } },
    { faults = 'all', holds = { 'oversell', 'lost-update' } },
  },
}

function acquire(lock)
  return true
end

function release(lock)
end

function purchase(lock)
  work()
  db.decrement_if_positive()
end
