design = {
  title = { en = "A fence on the write alone", zh = "只在写入时校验令牌" },
  lesson = {
    en = "The old holder can still write after the new one has read, so the read needs the fence too.",
    zh = "新持有者读完库存后，旧持有者仍能写入，照样超卖：读取时也必须校验令牌。",
  },
  mended_by = 'fencing',
  claims = {
    { faults = 'pause', violated = { 'oversell' } },
    { faults = 'none', holds = 'all' },
  },
}

local LOCK = [[
  if redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return redis.call('INCR', KEYS[2]) end
  return false
]]
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function acquire(lock)
  lock.token = uuid()
  lock.fence = redis.call('EVAL', LOCK, 2, lock.key, lock.key .. ':fence', lock.token, lock.ttl)
  return lock.fence ~= nil
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end

function purchase(lock)
  local stock = db.stock() -- no fence here
  work()
  if stock > 0 then db.sell(stock - 1, lock.fence) end
end
