design = {
  title = { en = "A watchdog that gives up", zh = "看门狗一出错就放弃" },
  lesson = {
    en = "One failed renewal ends the watchdog. The holder is not told, and works on past the expiry.",
    zh = "一次续期失败，看门狗就退出了；持有者毫不知情，锁过期后还在继续执行。",
  },
  source = 'https://github.com/redisson/redisson/pull/3334',
  mended_by = 'watchdog',
  clients = 2,
  work = '60s',
  claims = {
    { faults = 'lost-reply', violated = { 'double-hold', 'oversell' } },
    { faults = 'none', holds = { 'double-hold', 'oversell' } },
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
    -- An error gives nil, which ends the loop just as a lost lock does.
  until lock.released or redis.try('EVAL', RENEW, 1, lock.key, lock.token, lock.ttl) ~= 1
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
