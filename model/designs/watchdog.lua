design = {
  title = { en = "A watchdog renews the lease", zh = "看门狗自动续期" },
  lesson = {
    en = "Renewal covers slow work, but a failover can lose the key, and a pause stops the watchdog too.",
    zh = "续期解决了业务超时，但主从切换仍会丢锁；GC 停顿时整个进程都停下，看门狗也无法续期。",
  },
  mended_by = 'token-wait',
  claims = {
    { faults = 'failover', violated = { 'double-hold', 'oversell' } },
    { faults = 'pause', violated = { 'double-hold', 'oversell' } },
    { faults = 'slow-work', holds = 'all' },
    { faults = 'lost-reply', clients = 2, work = '60s', holds = { 'double-hold', 'oversell' } },
  },
}

local RENEW = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
  return 0
]]
local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

local function watch(lock)
  repeat
    sleep(lock.ttl // 3)
    -- 0 means that the lock is lost. A call that fails gives nil, and is tried again.
  until lock.released or redis.try('EVAL', RENEW, 1, lock.key, lock.token, lock.ttl) == 0
end

function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  spawn(function() watch(lock) end)
  return true
end

function release(lock)
  lock.released = true
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
