-- Modelled on python-redis-lock: whole seconds, BLPOP on a signal list, renewal at two thirds of the lease.
local UNLOCK = [[
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 1 end
redis.call('DEL', KEYS[2])
redis.call('LPUSH', KEYS[2], 1)
redis.call('PEXPIRE', KEYS[2], ARGV[2])
redis.call('DEL', KEYS[1])
return 0]]
local EXTEND = [[
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 1 end
if redis.call('TTL', KEYS[1]) < 0 then return 2 end
redis.call('EXPIRE', KEYS[1], ARGV[2])
return 0]]
function acquire(lock)
  local expire = math.ceil(lock.ttl / 1000)
  lock.token, lock.signal = uuid(), 'lock-signal:' .. lock.key
  while not redis.call('SET', lock.key, lock.token, 'NX', 'EX', expire) do
    redis.call('BLPOP', lock.signal, expire)
  end
  log('acquired', lock.key)
  spawn(function()
    while true do
      sleep(expire * 2 / 3 * 1000)
      if lock.stop then return end
      if redis.call('EVAL', EXTEND, 1, lock.key, lock.token, expire) ~= 0 then error('cannot extend') end
    end
  end)
  return true
end
function release(lock)
  lock.stop = true
  if redis.call('EVAL', UNLOCK, 2, lock.key, lock.signal, lock.token, 1000) == 1 then error('not acquired') end
end
