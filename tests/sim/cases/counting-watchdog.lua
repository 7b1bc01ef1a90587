-- A watchdog that counts its renewals, ten times a second.
-- expect: --faults slow-work --clients 2 | double-hold=safe stuck=safe
local UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0"
local RENEW = [[
if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
return 0]]
function acquire(lock)
  lock.token = uuid()
  if not redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return false end
  spawn(function()
    local n = 0
    while not lock.done do
      sleep(100)
      n = n + 1
      if redis.call('EVAL', RENEW, 1, lock.key, lock.token, lock.ttl) == 0 then return end
    end
  end)
  return true
end
function release(lock) lock.done = true; redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end
