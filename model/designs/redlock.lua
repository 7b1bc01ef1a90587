design = {
  title = { en = "Redlock: a majority of masters", zh = "Redlock：在多数节点上加锁" },
  lesson = {
    en = "A bare majority is lost if one node forgets, and no majority helps a paused holder.",
    zh = "刚好过半时，一个节点丢锁就会失去多数；多数派也挡不住持有者的 GC 停顿。",
  },
  nodes = 3,
  source = 'https://martin.kleppmann.com/2016/02/08/how-to-do-distributed-locking.html',
  mended_by = 'fencing',
  claims = {
    { faults = 'pause', violated = { 'oversell' } },
    { faults = 'restart', violated = { 'double-hold' } },
    { faults = 'none', holds = { 'double-hold', 'oversell' } },
    { faults = 'restart', clients = 2, violated = { 'double-hold', 'oversell' } },
    { faults = 'server-clock', clients = 2, violated = { 'double-hold', 'oversell' } },
    { faults = 'restart', clients = 2, persistence = 'always', holds = { 'double-hold', 'oversell' } },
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
