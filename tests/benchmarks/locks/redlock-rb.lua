-- Modelled on redlock-rb with one server: 3 retries of 200 ms plus 0..49 of jitter, monotonic ms, 1% drift.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local uptime = stopwatch()
local TAKE = [[
if redis.call('EXISTS', KEYS[1]) == 0 or redis.call('GET', KEYS[1]) == ARGV[1] then
  return redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
end]]
function release(lock) redis.try('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) end
function acquire(lock)
  for attempt = 0, 3 do
    if attempt > 0 then sleep((200 + random(0, 49)) / 1000 * 1000) end
    lock.token = uuid()
    local start = uptime()
    local won = redis.try('EVAL', TAKE, 1, lock.key, lock.token, lock.ttl)
    lock.validity = lock.ttl - (uptime() - start) - (math.floor(lock.ttl * 0.01) + 2)
    if won and lock.validity >= 0 then return true end
    release(lock)
  end
  return false
end
