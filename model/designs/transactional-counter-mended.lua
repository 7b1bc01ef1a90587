design = {
  title = { en = "The transaction inside the lock", zh = "把事务放进锁里" },
  lesson = {
    en = "Commit first and release after, so that the next holder sees the sale.",
    zh = "先提交，再解锁，下一个持有者才能看到这次扣减。",
  },
  source = 'https://github.com/redisson/redisson/issues/2183',
  claims = {
    { faults = 'none', holds = 'all' },
  },
}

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

function request(lock)
  if not acquire(lock) then return end
  db.begin()
  local ok, err = pcall(purchase, lock)
  if ok then db.commit() else db.rollback() end
  release(lock)
  if not ok then error(err, 0) end
end
