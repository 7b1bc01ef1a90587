-- Modelled on pottery's Redlock with one master: 1% drift, a uniform 0..0.2 s delay, validity checked by PTTL.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local LEFT = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PTTL', KEYS[1]) end return 0]]
local function attempt(lock)
  local seconds, timer = lock.ttl / 1000, stopwatch()
  lock.token = uuid()
  if redis.try('SET', lock.key, lock.token, 'NX', 'PX', math.floor(seconds * 1000)) then
    local validity = seconds - (seconds * 0.01 + 0.002) - timer() / 1000
    if validity > 0 then
      local left = redis.try('EVAL', LEFT, 1, lock.key, lock.token) or 0
      log(string.format('held for another %.3f s', left / 1000))
      return true
    end
  end
  redis.try('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token)
  return false
end
function acquire(lock)
  local timer, enqueued = stopwatch(), false
  while true do
    if attempt(lock) then
      if enqueued then log(string.format('enqueued for %d ms', timer())) end
      return true
    end
    enqueued = true
    sleep(math.random() * 0.2 * 1000)
  end
end
function release(lock)
  if redis.try('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) ~= 1 then error('released an unlocked lock') end
end
