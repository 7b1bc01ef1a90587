design = {
  title = { en = "One SET NX PX", zh = "一条 SET NX PX 命令" },
  lesson = {
    en = "A holder that outlives its lease deletes the lock of the next holder.",
    zh = "锁过期后，原持有者再去解锁，会误删下一个持有者的锁。",
  },
  mended_by = 'token-lua',
  claims = {
    { faults = 'slow-work', violated = { 'foreign-release' } },
    { faults = { 'crash', 'client-clock' }, holds = 'all' },
    { faults = 'lost-reply', holds = { 'stuck' } },
  },
}

function acquire(lock)
  return redis.call('SET', lock.key, 'locked', 'NX', 'PX', lock.ttl)
end

function release(lock)
  redis.call('DEL', lock.key)
end
