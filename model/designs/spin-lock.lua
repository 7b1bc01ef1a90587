design = {
  title = { en = "Spin until the key is free", zh = "自旋重试，直到加锁成功" },
  lesson = {
    en = "Trying for ever changes who waits, and nothing else: a slow holder still deletes another's key.",
    zh = "一直重试只是改变了等待方式：业务超时的持有者仍会误删别人的锁。",
  },
  mended_by = 'token-lua',
  claims = {
    { faults = 'slow-work', violated = { 'foreign-release', 'double-hold' } },
    { faults = 'crash', holds = 'all' },
  },
}

function acquire(lock)
  while not redis.call('SET', lock.key, '', 'NX', 'PX', lock.ttl) do sleep(20) end
  return true
end

function release(lock)
  redis.call('DEL', lock.key)
end
