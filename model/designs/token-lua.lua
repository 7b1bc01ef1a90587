design = {
  title = { en = "A token, released by a script", zh = "唯一标识，用 Lua 脚本解锁" },
  lesson = {
    en = "Nobody deletes another's lock, but the lease can still end while its holder works.",
    zh = "不会再误删，但业务还没执行完锁就可能过期，两个请求会同时持有锁。",
  },
  source = 'https://martin.kleppmann.com/2016/02/08/how-to-do-distributed-locking.html',
  mended_by = 'watchdog',
  claims = {
    { faults = 'slow-work', violated = { 'double-hold', 'oversell' } },
    { faults = { 'slow-work', 'pause', 'failover' }, holds = { 'foreign-release' } },
    { faults = 'pause', clients = 2, violated = { 'lost-update', 'oversell', 'double-hold' } },
    { faults = 'client-clock', holds = 'all' },
  },
}

-- Only the owner may delete the key.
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
