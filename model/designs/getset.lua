design = {
  title = { en = "A deadline taken over by GETSET", zh = "用 GETSET 接管过期的锁" },
  lesson = {
    en = "Each client judges the deadline by its own clock, so a fast clock steals a live lock.",
    zh = "锁是否过期由各客户端按自己的时钟判断，时钟偏快的一方会抢走仍然有效的锁。",
  },
  source = 'https://github.com/bbangert/retools/issues/18',
  mended_by = 'token-lua',
  claims = {
    { faults = 'client-clock', violated = { 'double-hold', 'oversell' } },
    { faults = 'crash', violated = { 'foreign-release' }, holds = { 'stuck', 'double-hold' } },
    { faults = 'none', clients = 2, holds = { 'double-hold', 'oversell' } },
  },
}

function acquire(lock)
  lock.deadline = now() + lock.ttl
  if redis.call('SETNX', lock.key, lock.deadline) == 1 then return true end

  local seen = redis.call('GET', lock.key)
  if not seen or tonumber(seen) >= now() then return false end

  -- The deadline is past. Of those who saw that, the first to swap it wins.
  lock.deadline = now() + lock.ttl
  return redis.call('GETSET', lock.key, lock.deadline) == seen
end

function release(lock)
  if redis.call('GET', lock.key) == tostring(lock.deadline) then
    redis.call('DEL', lock.key)
  end
end
