-- Modelled on Heima/CSDN tutorials: UUID + thread id, whole seconds, 50 ms spins, a TTL-reading watchdog, statistics.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
local prefix = uuid()
local stats = { acquired = 0, failed = 0, renewals = 0, waited = 0, longest_hold = 0 }
function acquire(lock)
  lock.token = prefix .. '-' .. thread_id()
  local seconds, begin = math.ceil(lock.ttl / 1000), now()
  while not redis.call('SET', lock.key, lock.token, 'NX', 'EX', seconds) do
    if now() - begin > 3000 then
      stats.failed = stats.failed + 1
      log('获取锁超时, 失败次数 ' .. stats.failed)
      return false
    end
    sleep(50)
  end
  lock.since = now()
  stats.acquired, stats.waited = stats.acquired + 1, stats.waited + lock.since - begin
  log(string.format('加锁成功, 平均等待 %.1f ms', stats.waited / stats.acquired))
  spawn(function()
    while true do
      sleep(seconds * 1000 // 3)
      if lock.done or redis.call('GET', lock.key) ~= lock.token then return end
      local left = redis.call('TTL', lock.key)
      if left <= seconds * 2 / 3 then
        redis.call('EXPIRE', lock.key, seconds)
        stats.renewals = stats.renewals + 1
        log('续期 ' .. stats.renewals .. ' 次, 剩余 ' .. left .. ' 秒')
      end
    end
  end)
  return true
end
function release(lock)
  lock.done = true
  redis.call('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token)
  stats.longest_hold = math.max(stats.longest_hold, now() - lock.since)
  log('释放锁, 最长持有 ' .. stats.longest_hold .. ' ms')
end
