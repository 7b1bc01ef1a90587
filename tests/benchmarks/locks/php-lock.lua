-- Modelled on php-lock's spin-lock mutex: microsecond back-off 10..500 ms growing by 1.5, expiry of time-out + 1 s.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local function microtime() return now() / 1000 end
function acquire(lock)
  lock.token, lock.timeout = uuid(), math.ceil(lock.ttl / 1000)
  local deadline, round = microtime() + lock.timeout, 0
  while microtime() < deadline do
    lock.acquired = microtime()
    if redis.call('SET', lock.key, lock.token, 'NX', 'EX', lock.timeout + 1) then return true end
    local remaining = math.floor((deadline - microtime()) * 1e6)
    if remaining <= 0 then break end
    local low = math.floor(math.min(1e4 * 1.5 ^ round, 5e5))
    sleep(math.min(remaining, random(low, math.min(low * 2, 500000))) / 1000)
    round = round + 1
  end
  error('time-out of ' .. lock.timeout .. ' seconds exceeded')
end
function release(lock)
  local elapsed = microtime() - lock.acquired
  if elapsed > lock.timeout then error(string.format('ran %.2f s, outside the lock', elapsed)) end
  if redis.call('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) ~= 1 then error('failed to release') end
end
