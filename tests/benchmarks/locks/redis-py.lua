-- Modelled on redis-py's Lock: float seconds, a 0.1 s poll, blocking_timeout set to 5 s by the caller.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local POLL, BLOCKING_TIMEOUT = 0.1, 5
local uptime = stopwatch()
local function monotonic() return uptime() / 1000 end
function acquire(lock)
  local timeout, token = lock.ttl / 1000, uuid()
  local give_up = monotonic() + BLOCKING_TIMEOUT
  while true do
    if redis.call('SET', lock.key, token, 'NX', 'PX', math.floor(timeout * 1000)) then
      lock.token = token
      return true
    end
    if monotonic() + POLL > give_up then return false end
    sleep(POLL * 1000)
  end
end
function release(lock)
  if redis.call('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) == 0 then error('the lock is no longer ours') end
end
