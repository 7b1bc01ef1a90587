design = {
  title = { en = "An optimistic lock: a version column", zh = "乐观锁：版本号" },
  lesson = {
    en = "It never oversells, but of two who read one version only one buys: the other is refused while stock remains.",
    zh = "不会超卖，但读到同一个版本号的买家只有一个能成功：明明还有库存，其余的却下单失败。",
  },
  mended_by = 'guarded-decrement',
  stock = 2,
  claims = {
    { faults = 'none', violated = { 'invariant' } },
    { faults = 'all', clients = 2, holds = { 'oversell', 'lost-update' } },
  },
}

function acquire(lock)
  return true
end

function release(lock)
end

function purchase(lock)
  local version = db.version() -- before the stock, so that the stock is no older than it
  local stock = db.stock()
  work()
  if stock > 0 and not db.sell_if_version(stock - 1, version) then
    redis.call('SET', 'refused', 1) -- for the invariant to see
  end
end

function invariant(world)
  return not world.keys.refused or world.stock == 0, 'a buyer was refused, and the stock is ' .. world.stock
end
