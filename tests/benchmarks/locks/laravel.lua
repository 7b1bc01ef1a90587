-- Modelled on Laravel's Cache::lock()->block(5): whole seconds of lease and of clock, a 250 ms sleep.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local function current_time() return math.floor(now() / 1000) end
function acquire(lock)
  lock.token = uuid()
  local starting = current_time()
  while not redis.call('SET', lock.key, lock.token, 'EX', math.ceil(lock.ttl / 1000), 'NX') do
    sleep(250)
    if current_time() - 5 >= starting then error('lock time-out') end
  end
  return true
end
function release(lock) redis.call('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) end
