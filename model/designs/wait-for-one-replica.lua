design = {
  title = { en = "WAIT, content with one replica", zh = "WAIT 只等到一个从节点" },
  lesson = {
    en = "The replica that is promoted need not be the one that answered.",
    zh = "被提升为主节点的，不一定是确认过的那个从节点。",
  },
  source = 'https://github.com/redisson/redisson/issues/5256',
  mended_by = 'token-wait',
  clients = 2,
  replicas = 2,
  claims = {
    { faults = 'failover', violated = { 'double-hold' } },
    { faults = 'failover', replicas = 1, holds = { 'double-hold' } },
  },
}

local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end

function acquire(lock)
  lock.token = uuid()
  local sent, replies = pcall(redis.pipeline,
    { 'SET', lock.key, lock.token, 'NX', 'PX', lock.ttl }, { 'WAIT', lock.replicas, 1000 })
  if sent and not replies[1] then return false end
  if sent and replies[2] > 0 then return true end -- any one will do
  release(lock)
  return false
end
