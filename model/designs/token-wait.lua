design = {
  title = { en = "WAIT for every replica", zh = "用 WAIT 等待所有从节点确认" },
  lesson = {
    en = "The lock survives a failover, but not a holder that outlives its lease.",
    zh = "主从切换不再丢锁，但业务超时或 GC 停顿仍会让锁提前过期。",
  },
  mended_by = 'fencing',
  claims = {
    { faults = 'pause', violated = { 'double-hold', 'oversell' } },
    { faults = 'slow-work', violated = { 'double-hold', 'oversell' } },
    { faults = 'failover', holds = { 'double-hold', 'oversell' } },
    { faults = 'split-brain', clients = 2, holds = { 'double-hold' } },
    { faults = 'failover', clients = 2, replicas = 2, holds = { 'double-hold' } },
  },
}

local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

local function unlock(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end

function acquire(lock)
  lock.token = uuid()
  -- The lock counts only once every replica has it. WAIT speaks of one connection, so both go on the same.
  local sent, replies = pcall(redis.pipeline,
    { 'SET', lock.key, lock.token, 'NX', 'PX', lock.ttl }, { 'WAIT', lock.replicas, 1000 })
  if sent and not replies[1] then return false end
  if sent and replies[2] == lock.replicas then return true end
  unlock(lock)
  return false
end

function release(lock)
  unlock(lock)
end
