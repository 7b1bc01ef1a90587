design = {
  title = { en = "SETNX with no expiry", zh = "SETNX，不设过期时间" },
  lesson = {
    en = "If the holder crashes, the key stays for ever and nobody gets the lock again.",
    zh = "持有者一旦宕机，锁就永远不会释放，其他请求再也拿不到锁。",
  },
  mended_by = 'set-nx-px',
  claims = {
    { faults = 'crash', violated = { 'stuck' }, holds = { 'double-hold' } },
    { faults = 'none', holds = 'all' },
    { faults = 'exception', holds = 'all' },
  },
}

function acquire(lock)
  return redis.call('SETNX', lock.key, 'locked') == 1
end

function release(lock)
  redis.call('DEL', lock.key)
end
