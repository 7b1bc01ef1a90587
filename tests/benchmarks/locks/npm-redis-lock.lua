-- Modelled on npm redis-lock (async): a deadline as the value, 50 ms retries for ever, DEL only if in time.
function acquire(lock)
  while true do
    lock.deadline = now() + lock.ttl + 1
    if redis.try('SET', lock.key, lock.deadline, 'PX', lock.ttl, 'NX') then return true end
    sleep(50)
  end
end
function release(lock)
  if lock.deadline > now() then redis.call('DEL', lock.key) end
end
