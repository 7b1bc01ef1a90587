design = {
  title = { en = "An owner id for each request", zh = "每个请求一个持有者标识" },
  lesson = {
    en = "The owner of a lock is the request, whichever thread serves it.",
    zh = "锁的持有者应当是请求，而不是碰巧处理它的线程。",
  },
  source = 'https://github.com/redisson/redisson/issues/4467',
  clients = 1,
  threads = 2,
  lease = '15s',
  claims = {
    { faults = 'none', holds = 'all' },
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

function acquire(lock)
  lock.owner = uuid()
  return redis.call('EVAL', LOCK, 1, lock.key, lock.owner, lock.ttl) == 1
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.owner)
end
