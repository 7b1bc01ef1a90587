design = {
  title = { en = "MySQL's named lock: GET_LOCK", zh = "MySQL 命名锁：GET_LOCK" },
  lesson = {
    en = "It never expires, and a crash frees it. But it goes with its connection, and the holder is not told.",
    zh = "它不会过期，宕机后也会自动释放；但连接一断锁就没了，而持有者并不知情。",
  },
  mended_by = 'for-update',
  claims = {
    { faults = 'pause', violated = { 'double-hold', 'oversell' } },
    { faults = 'partition', violated = { 'double-hold' } },
    { faults = { 'slow-work', 'crash', 'exception' }, holds = 'all' },
  },
}

function acquire(lock)
  return db.get_lock(lock.key, lock.retry)
end

function release(lock)
  db.release_lock(lock.key)
end
