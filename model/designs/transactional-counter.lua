design = {
  title = { en = "A lock inside a @Transactional method", zh = "在 @Transactional 方法里加锁" },
  lesson = {
    en = "No two are ever inside, and still a sale is lost: the next holder reads before the commit.",
    zh = "互斥从未被打破，更新却丢了：下一个持有者在事务提交之前就读到了旧库存。",
  },
  source = 'https://github.com/redisson/redisson/issues/2183',
  mended_by = 'transactional-counter-mended',
  claims = {
    { faults = 'none', clients = 2, violated = { 'lost-update', 'oversell' }, holds = { 'double-hold' } },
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
  db.begin()
  if acquire(lock) then
    local ok, err = pcall(purchase, lock)
    release(lock)
    if not ok then error(err, 0) end -- which rolls back
  end
  db.commit()
end
