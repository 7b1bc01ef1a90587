-- Lab first-steps. Can two clients both get true?
-- 两个客户端会不会都得到 true？

function acquire(lock)
  if redis.call('GET', lock.key) then
    return false
  end
  redis.call('SET', lock.key, 'locked')
  return true
end

function release(lock)
  redis.call('DEL', lock.key)
end
