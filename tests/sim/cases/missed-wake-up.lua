-- It subscribes after its try has failed, so the message that it waits for may have gone by.
-- expect: --faults none --clients 2 | stuck=violated
function acquire(lock)
  while redis.call('SETNX', lock.key, 1) == 0 do
    local next_message, unsubscribe = redis.subscribe('freed')
    next_message()
    unsubscribe()
  end
  return true
end
function release(lock)
  redis.call('DEL', lock.key)
  redis.call('PUBLISH', 'freed', 1)
end
