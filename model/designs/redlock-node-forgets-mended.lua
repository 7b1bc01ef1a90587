design = {
  title = { en = "Redlock on nodes that keep every write", zh = "Redlock：节点持久化每一次写入" },
  lesson = {
    en = "Persistence survives a restart, but not a clock jump. There only a guarded decrement saves the stock.",
    zh = "持久化能扛住重启，却扛不住时钟跳变；那时只有带条件的扣减能防止超卖。",
  },
  source = 'https://martin.kleppmann.com/2016/02/08/how-to-do-distributed-locking.html',
  clients = 2,
  nodes = 3,
  persistence = 'always',
  claims = {
    { faults = 'server-clock', violated = { 'double-hold' }, holds = { 'oversell' } },
    { faults = 'restart', holds = { 'double-hold', 'oversell' } },
  },
}

local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

local function unlock_everywhere(lock)
  for _, node in ipairs(nodes) do node.try('EVAL', UNLOCK, 1, lock.key, lock.token) end
end

function acquire(lock)
  lock.token = uuid()
  local elapsed, votes = stopwatch(), 0
  for _, node in ipairs(nodes) do
    if node.try('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then votes = votes + 1 end
  end
  local drift = lock.ttl // 100 + 2
  if votes > #nodes // 2 and elapsed() < lock.ttl - drift then return true end
  unlock_everywhere(lock)
  return false
end

function release(lock)
  unlock_everywhere(lock)
end

function purchase(lock)
  work()
  db.decrement_if_positive()
end
