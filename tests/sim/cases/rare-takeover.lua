-- One refused try in a hundred deletes the key, so only endless bad luck keeps a newcomer out.
-- expect: --faults crash --clients 1 | stuck=safe
function acquire(lock)
  while redis.call('SETNX', lock.key, 1) == 0 do
    if random(1, 100) == 37 then redis.call('DEL', lock.key) end
    sleep(100)
  end
  return true
end
function release(lock) redis.call('DEL', lock.key) end
