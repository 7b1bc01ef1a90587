design = {
  title = { en = "SET, and then WAIT by itself", zh = "先 SET，再单独发送 WAIT" },
  lesson = {
    en = "After a failover the library may reconnect without a word, and WAIT on a new connection succeeds at once.",
    zh = "主从切换后，客户端库可能悄悄重连；而新连接上的 WAIT 会立即成功。",
  },
  source = 'https://redis.io/docs/latest/commands/wait/',
  mended_by = 'token-wait',
  clients = 2,
  claims = {
    { faults = 'failover', violated = { 'double-hold', 'oversell' } },
    { faults = 'split-brain', violated = { 'double-hold' } },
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
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  -- This may go on another connection than the SET did.
  if redis.try('WAIT', lock.replicas, 1000) == lock.replicas then return true end
  unlock(lock)
  return false
end

function release(lock)
  unlock(lock)
end
