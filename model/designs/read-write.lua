design = {
  title = { en = "A read-write lock", zh = "读写锁" },
  lesson = {
    en = "Readers share the lock, and a writer has it alone, for as long as the lease lasts and no longer.",
    zh = "读者共享，写者独占；但这一保证只在 key 过期之前有效。",
  },
  claims = {
    { faults = 'slow-work', violated = { 'double-hold', 'invariant' } },
    { faults = 'crash', holds = 'all' },
  },
}

-- A hash with a field for each holder, whose value is its mode.
local LOCK = [[
  local mode = redis.call('HVALS', KEYS[1])[1]
  if mode and (mode == 'write' or ARGV[2] == 'write') then return 0 end
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  return redis.call('PEXPIRE', KEYS[1], ARGV[3])
]]

function acquire(lock)
  lock.token = uuid()
  if lock.shared == nil then lock.shared = random(1, 2) == 1 end
  return redis.call('EVAL', LOCK, 1, lock.key, lock.token, lock.shared and 'read' or 'write', lock.ttl) == 1
end

function release(lock)
  redis.call('HDEL', lock.key, lock.token)
end

function purchase(lock)
  local stock = db.stock()
  work()
  if stock > 0 and not lock.shared then db.sell(stock - 1) end
end

function invariant(world)
  for _, holder in ipairs(world.inside) do
    local modes = world.keys[holder.key] or {}
    if not modes[holder.token] then return false, holder.token .. ' is inside, but not in the hash' end
  end
  return true
end
