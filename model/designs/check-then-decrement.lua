design = {
  title = { en = "No lock: check, then decrement", zh = "不加锁：先查库存，再扣减" },
  lesson = {
    en = "Each statement is atomic, but the two together are not: both buyers pass, and the stock is -1.",
    zh = "每条语句是原子的，合起来却不是：两个买家都通过了检查，库存被扣成负数。",
  },
  mended_by = 'guarded-decrement',
  claims = {
    { faults = 'none', violated = { 'oversell', 'invariant' }, holds = { 'lost-update' } },
  },
}

function acquire(lock)
  return true
end

function release(lock)
end

function purchase(lock)
  if db.stock() <= 0 then return end
  work()
  db.decrement()
end

function invariant(world)
  return world.stock >= 0, 'the stock is ' .. world.stock
end
