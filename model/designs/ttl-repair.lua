design = {
  title = { en = "A loser repairs a missing TTL", zh = "抢锁失败者补设过期时间" },
  lesson = {
    en = "A crash between the two commands no longer blocks the lock, but slow work still outlasts the lease.",
    zh = "两条命令之间宕机不再导致死锁，但业务超时仍会让锁提前过期。",
  },
  mended_by = 'watchdog',
  claims = {
    { faults = 'slow-work', violated = { 'double-hold' } },
    { faults = 'crash', holds = { 'stuck', 'double-hold' } },
  },
}

local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function acquire(lock)
  lock.token = uuid()
  local won = redis.call('SETNX', lock.key, lock.token) == 1
  -- -1 means that the key has no TTL.
  if won or redis.call('PTTL', lock.key) == -1 then redis.call('PEXPIRE', lock.key, lock.ttl) end
  return won
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end
