design = {
  title = { en = "SETNX, then an expiry", zh = "先 SETNX，再设过期时间" },
  lesson = {
    en = "Two commands are not atomic: a crash between them leaves a lock that never expires.",
    zh = "两条命令不是原子操作：在两者之间宕机，锁就永不过期，造成死锁。",
  },
  source = 'https://github.com/laravel/framework/issues/31166',
  mended_by = 'set-nx-px',
  claims = {
    { faults = 'crash', violated = { 'stuck' }, holds = { 'double-hold' } },
    { faults = 'none', holds = 'all' },
    { faults = 'lost-reply', clients = 2, violated = { 'stuck' } },
  },
}

function acquire(lock)
  if redis.call('SETNX', lock.key, 'locked') == 0 then return false end
  redis.call('PEXPIRE', lock.key, lock.ttl)
  return true
end

function release(lock)
  redis.call('DEL', lock.key)
end
