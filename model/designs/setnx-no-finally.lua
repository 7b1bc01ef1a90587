design = {
  title = { en = "SETNX with no finally", zh = "SETNX，但没有在 finally 中解锁" },
  lesson = {
    en = "An exception skips the release, and a key with no TTL then stays for ever.",
    zh = "业务抛出异常就跳过了解锁；key 又没有过期时间，于是死锁。",
  },
  mended_by = 'setnx',
  claims = {
    { faults = 'exception', violated = { 'stuck' } },
    { faults = 'none', holds = 'all' },
  },
}

function acquire(lock)
  return redis.call('SETNX', lock.key, 'locked') == 1
end

function release(lock)
  redis.call('DEL', lock.key)
end

function request(lock)
  if not acquire(lock) then return end
  purchase(lock)
  release(lock) -- not reached if the purchase raises
end
