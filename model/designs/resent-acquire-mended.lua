design = {
  title = { en = "The locking script is never resent", zh = "加锁脚本绝不重发" },
  lesson = {
    en = "A time-out ends the request. No watchdog starts, so the key expires.",
    zh = "超时就结束这次请求：看门狗不会启动，key 到时自然过期。",
  },
  source = 'https://github.com/redisson/redisson/issues/7367',
  clients = 2,
  claims = {
    { faults = 'lost-reply', holds = 'all' },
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
local RENEW = [[
  if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  return redis.call('PEXPIRE', KEYS[1], ARGV[2])
]]

-- It renews for as long as its field is there.
local function watch(lock)
  repeat
    sleep(lock.ttl // 3)
  until redis.try('EVAL', RENEW, 1, lock.key, lock.owner, lock.ttl) == 0
end

function acquire(lock)
  lock.owner = uuid()
  local won = redis.call('EVAL', LOCK, 1, lock.key, lock.owner, lock.ttl)
  if won ~= 1 then return false end
  spawn(function() watch(lock) end)
  return true
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.owner)
end
