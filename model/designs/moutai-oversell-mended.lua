design = {
  title = { en = "The Moutai flash sale, mended", zh = "茅台抢购超卖事故（已修复）" },
  lesson = {
    en = "A token guards the key and an atomic decrement the stock. The lease can still run out.",
    zh = "唯一标识防止误删，原子扣减防止超卖；锁仍然可能过期。",
  },
  source = 'https://www.besthub.dev/articles/'
    .. 'why-our-flash-sale-oversold-lessons-from-a-distributed-lock-failure-eaac143ba656',
  lease = '10s',
  attempts = 1,
  claims = {
    { faults = 'slow-work', violated = { 'double-hold' }, holds = { 'oversell', 'foreign-release' } },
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

function purchase(lock)
  work()
  db.decrement_if_positive()
end
