design = {
  title = { en = "A re-entrant lock on an event loop", zh = "事件循环里的可重入锁" },
  lesson = {
    en = "One thread serves many requests under one owner id, so the second is taken for a re-entry.",
    zh = "一个线程处理多个请求，持有者标识相同，第二个请求就被当成了重入。",
  },
  source = 'https://github.com/redisson/redisson/issues/4467',
  mended_by = 'reentrant-event-loop-mended',
  clients = 1,
  threads = 2,
  lease = '15s',
  claims = {
    { faults = 'none', violated = { 'double-hold', 'oversell' } },
    { faults = 'none', clients = 2, threads = 1, holds = { 'double-hold', 'oversell' } },
  },
}

local LOCK = [[
  if redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
  return redis.call('PEXPIRE', KEYS[1], ARGV[2])
]]
local UNLOCK = [[
  if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  if redis.call('HINCRBY', KEYS[1], ARGV[1], -1) > 0 then return 0 end
  return redis.call('DEL', KEYS[1])
]]
local event_loop = uuid()

function acquire(lock)
  lock.owner = event_loop -- the same for every request of this process
  return redis.call('EVAL', LOCK, 1, lock.key, lock.owner, lock.ttl) == 1
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.owner)
end
