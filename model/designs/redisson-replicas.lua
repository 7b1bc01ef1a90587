design = {
  title = { en = "Redisson's RLock, set up with replicas", zh = "Redisson 可重入锁（主从配置）" },
  lesson = {
    en = "It sends WAIT with the lock, and is content if any replica answers. That is enough with one replica only.",
    zh = "它加锁时一并发送 WAIT，但只要有一个从节点确认就算成功。只有一个从节点时，这才够用。",
  },
  source = 'https://github.com/redisson/redisson',
  clients = 2,
  claims = {
    { faults = 'failover', holds = { 'double-hold' } },
    { faults = 'failover', replicas = 2, violated = { 'double-hold' } },
    { faults = 'pause', violated = { 'double-hold', 'oversell' } },
  },
}

-- Gives nil if the caller has the lock, and otherwise how long the key has to live.
local LOCK = [[
  if redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then
    return redis.call('PTTL', KEYS[1])
  end
  redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
  redis.call('PEXPIRE', KEYS[1], ARGV[2])
]]
local UNLOCK = [[
  if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  if redis.call('HINCRBY', KEYS[1], ARGV[1], -1) > 0 then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
  redis.call('DEL', KEYS[1])
  redis.call('PUBLISH', KEYS[1] .. ':freed', 0)
  return 1
]]
local RENEW = [[
  if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  return redis.call('PEXPIRE', KEYS[1], ARGV[2])
]]
local process = uuid()

local function run(script, lock)
  return redis.call('EVAL', script, 1, lock.key, lock.owner, lock.ttl)
end

-- As `run`, and then it waits for the replicas. It raises only if none of them has answered.
local function run_synced(script, lock)
  local replies = redis.pipeline(
    { 'EVAL', script, 1, lock.key, lock.owner, lock.ttl }, { 'WAIT', lock.replicas, 1000 })
  if replies[2] == 0 and lock.replicas > 0 then error('no replica has the lock') end
  return replies[1]
end

local function try_lock(lock)
  local synced, left = pcall(run_synced, LOCK, lock)
  if synced then return left end
  pcall(run, UNLOCK, lock)
  error(left)
end

local function wait_for(lock)
  local next_message, unsubscribe = redis.subscribe(lock.key .. ':freed')
  local granted, failure = pcall(function()
    repeat
      local left = try_lock(lock)
      if left then next_message(left) end
    until not left
  end)
  unsubscribe()
  if not granted then error(failure) end
end

local function watch(lock)
  repeat
    sleep(lock.ttl // 3)
  until lock.released or redis.try('EVAL', RENEW, 1, lock.key, lock.owner, lock.ttl) == 0
end

function acquire(lock)
  lock.owner = process .. ':' .. thread_id()
  if try_lock(lock) then wait_for(lock) end
  spawn(function() watch(lock) end)
  return true
end

function release(lock)
  lock.released = true
  run(UNLOCK, lock)
end
