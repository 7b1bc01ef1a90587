design = {
  title = { en = "A token, checked and then deleted", zh = "唯一标识，先判断再删除" },
  lesson = {
    en = "The lock can change hands between GET and DEL, so DEL may still remove another's lock.",
    zh = "GET 和 DEL 之间锁可能已经易主，所以仍会误删别人的锁。",
  },
  source = 'https://github.com/spring-projects/spring-integration/issues/8699',
  mended_by = 'token-lua',
  claims = {
    { faults = 'pause', violated = { 'foreign-release' } },
    { faults = 'slow-work', violated = { 'double-hold' }, holds = { 'foreign-release' } },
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
