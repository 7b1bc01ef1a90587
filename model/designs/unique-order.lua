design = {
  title = { en = "No lock: a unique index on the user's order", zh = "不加锁：用唯一索引保证一人一单" },
  lesson = {
    en = "Both pass the check, but the index refuses the second order, whatever the fault or the isolation.",
    zh = "两个请求都能通过检查，但唯一索引会拒绝第二条订单，任何故障、任何隔离级别下都是如此。",
  },
  users = 1,
  stock = 2,
  claims = {
    { faults = 'none', violated = { 'double-hold' } },
    { faults = 'all', holds = { 'duplicate-order', 'oversell' } },
  },
}

function setup()
  db.unique_orders()
end

function acquire(lock)
  return true
end

function release(lock)
end

function purchase(lock)
  if db.orders() > 0 then return end
  work()
  db.decrement_if_positive() -- raises if the user has an order, and then takes nothing off the stock
end
