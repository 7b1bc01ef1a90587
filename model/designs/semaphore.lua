design = {
  title = { en = "A semaphore: a key for each permit", zh = "信号量：每个许可一个 key" },
  lesson = {
    en = "Each permit is a lease of its own. When one runs out, there is one holder too many.",
    zh = "每个许可都是一把带过期时间的锁；一旦过期，持有者就比许可多了。",
  },
  holders = 2,
  claims = {
    { faults = 'slow-work', violated = { 'double-hold', 'invariant' }, holds = { 'oversell' } },
    { faults = 'crash', holds = 'all' },
  },
}

local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function acquire(lock)
  lock.token = uuid()
  for number = 1, lock.holders do
    lock.permit = lock.key .. ':' .. number
    if redis.call('SET', lock.permit, lock.token, 'NX', 'PX', lock.ttl) then return true end
  end
  return false
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.permit, lock.token)
end

function purchase(lock)
  work()
  db.decrement_if_positive()
end

function invariant(world)
  local owners = {}
  for _, token in pairs(world.keys) do owners[token] = true end
  for _, holder in ipairs(world.inside) do
    if not owners[holder.token] then return false, holder.token .. ' is inside with no permit' end
  end
  return true
end
