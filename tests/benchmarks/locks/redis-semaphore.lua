-- Modelled on npm redis-semaphore's Semaphore: Date.now() scores, 10 ms polls for 10 s, refresh at 80%.
local TAKE = [[
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[4] - ARGV[3])
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[1]) then return 0 end
redis.call('ZADD', KEYS[1], ARGV[4], ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])]]
local REFRESH = [[
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[4] - ARGV[3])
if not redis.call('ZSCORE', KEYS[1], ARGV[2]) then return 0 end
redis.call('ZADD', KEYS[1], ARGV[4], ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])]]
local function run(script, lock)
  return redis.call('EVAL', script, 1, lock.key, lock.holders, lock.token, lock.ttl, now()) == 1
end
function acquire(lock)
  lock.token = uuid()
  local ends, attempt = now() + 10000, 0
  while now() < ends do
    attempt = attempt + 1
    log('attempt', attempt)
    if run(TAKE, lock) then
      spawn(function()
        while true do
          sleep(math.floor(lock.ttl * 0.8 + 0.5))
          if lock.done then return end
          if not run(REFRESH, lock) then error('lost the semaphore') end
        end
      end)
      return true
    end
    sleep(10)
  end
  error('acquire timed out')
end
function release(lock)
  lock.done = true
  redis.call('ZREM', lock.key, lock.token)
end
