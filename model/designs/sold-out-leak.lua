design = {
  title = { en = "The sold-out branch forgets to release", zh = "售罄分支忘了解锁" },
  lesson = {
    en = "An early return leaves the key behind, so the next request is refused until the lease runs out.",
    zh = "提前 return 把锁留下了，后来的请求都加不上锁，直到 key 过期。",
  },
  mended_by = 'token-lua',
  claims = {
    { faults = 'none', violated = { 'no-progress' }, holds = { 'oversell', 'stuck' } },
  },
}

local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function acquire(lock)
  lock.token = uuid()
  return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
end

function release(lock)
  redis.call('EVAL', UNLOCK, 1, lock.key, lock.token)
end

function request(lock)
  if not acquire(lock) then return end
  local stock = db.stock()
  if stock <= 0 then return end -- the lock is still held
  work()
  db.sell(stock - 1)
  release(lock)
end
