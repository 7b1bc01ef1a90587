design = {
  title = { en = "The locking script is sent twice", zh = "加锁脚本被重发" },
  lesson = {
    en = "A time-out does not mean that it did not run. The resend counts as a re-entry, and is never undone.",
    zh = "超时不等于没执行：重发被算作一次重入，解锁后计数仍是 1，看门狗便永远续期下去。",
  },
  source = 'https://github.com/redisson/redisson/issues/7367',
  mended_by = 'resent-acquire-mended',
  clients = 2,
  claims = {
    { faults = 'lost-reply', violated = { 'stuck' } },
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
  local won = redis.try('EVAL', LOCK, 1, lock.key, lock.owner, lock.ttl)
    or redis.call('EVAL', LOCK, 1, lock.key, lock.owner, lock.ttl) -- once more, after a time-out
  if won ~= 1 then return false end
  spawn(function() watch(lock) end)
  return true
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.owner)
end
