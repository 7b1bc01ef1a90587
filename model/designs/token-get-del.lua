design = {
  title = { en = "A token, checked and then deleted", zh = "唯一标识，先判断再删除" },
  lesson = {
    en = "A pause, or work that ends just as the key expires, lets the lock change hands between GET and DEL, "
      .. "so DEL may still remove another's lock.",
    zh = "一次停顿，或业务恰好在键过期时结束，都能让锁在 GET 和 DEL 之间易主，"
      .. "所以仍会误删别人的锁。",
  },
  source = 'https://github.com/spring-projects/spring-integration/issues/8699',
  mended_by = 'token-lua',
  claims = {
    { faults = 'pause', violated = { 'foreign-release' } },
    { faults = 'slow-work', violated = { 'double-hold', 'foreign-release' } },
    { faults = 'slow-work', latency = '0ms', holds = { 'foreign-release' } },
  },
}

function acquire(lock)
  lock.token = uuid()
  return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
end

function release(lock)
  if redis.call('GET', lock.key) == lock.token then
    redis.call('DEL', lock.key)
  end
end
