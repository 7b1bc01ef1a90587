-- Each try polls for 5 s, which is a loop inside the loop that never ends. The key has no TTL.
-- expect: --faults crash --clients 1 | stuck=violated
function acquire(lock)
  local deadline = now() + 5000
  while redis.call('SETNX', lock.key, 1) == 0 do
    if now() > deadline then return false end
    sleep(50)
  end
  return true
end
function release(lock) redis.call('DEL', lock.key) end
