design = {
  title = { en = "The stock is kept in Redis too", zh = "库存也放在 Redis 里" },
  lesson = {
    en = "A failover can undo a sale as well as a lock. That oversells even with one request at a time.",
    zh = "主从切换不仅会丢锁，还会丢掉已扣的库存；即使请求一个一个来，也会超卖。",
  },
  mended_by = 'guarded-decrement',
  claims = {
    { faults = 'failover', clients = 1, rounds = 2, violated = { 'oversell' }, holds = { 'double-hold' } },
    { faults = 'slow-work', holds = { 'oversell' } },
  },
}

local RENEW = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
  return 0
]]
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

local function watch(lock)
  repeat
    sleep(lock.ttl // 3)
  until lock.released or redis.try('EVAL', RENEW, 1, lock.key, lock.token, lock.ttl) == 0
end

function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  spawn(function() watch(lock) end)
  return true
end

function release(lock)
  lock.released = true
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end

function setup()
  redis.call('SET', 'stock', db.stock())
end

function purchase(lock)
  local stock = tonumber(redis.call('GET', 'stock')) or 0
  work()
  if stock <= 0 then return end
  redis.call('DECR', 'stock')
  db.add_order()
end
