design = {
  title = { en = "A row with a unique key", zh = "数据库唯一索引" },
  lesson = {
    en = "A row never expires. So no pause can break it, and after a crash nobody frees it.",
    zh = "记录不会过期：GC 停顿破坏不了它，但持有者宕机后也没人来解锁。",
  },
  mended_by = 'zookeeper',
  claims = {
    { faults = 'crash', violated = { 'stuck' }, holds = { 'double-hold' } },
    { faults = { 'slow-work', 'pause', 'failover' }, holds = 'all' },
  },
}

function acquire(lock)
  lock.token = uuid()
  return db.insert_lock(lock.key, lock.token)
end

function release(lock)
  db.delete_lock(lock.key, lock.token)
end
