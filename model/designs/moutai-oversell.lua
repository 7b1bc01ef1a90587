design = {
  title = { en = "The Moutai flash sale", zh = "茅台抢购超卖事故" },
  lesson = {
    en = "A slow service outlasted the lease, and a finally block let even the losers delete the key.",
    zh = "用户服务变慢，锁先过期了；finally 又让没抢到锁的请求也去删 key。",
  },
  source = 'https://www.besthub.dev/articles/'
    .. 'why-our-flash-sale-oversold-lessons-from-a-distributed-lock-failure-eaac143ba656',
  mended_by = 'moutai-oversell-mended',
  lease = '10s',
  attempts = 1,
  claims = {
    { faults = 'slow-work', clients = 2, violated = { 'oversell', 'double-hold', 'foreign-release' } },
    { faults = 'none', violated = { 'oversell', 'double-hold', 'foreign-release' } },
  },
}

function acquire(lock)
  return redis.call('SET', lock.key, 'locked', 'NX', 'PX', lock.ttl)
end

function release(lock)
  redis.call('DEL', lock.key)
end

function purchase(lock)
  work() -- a call to an overloaded user service
  if db.stock() > 0 then db.decrement() end
end

function request(lock)
  local ok, err = pcall(function()
    if acquire(lock) then purchase(lock) end
  end)
  release(lock) -- also after a failed acquire
  if not ok then error(err, 0) end
end
