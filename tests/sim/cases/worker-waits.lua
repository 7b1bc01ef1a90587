-- The request hands its job to a worker, which polls a dead holder's key.
-- expect: --faults crash --clients 1 | stuck=violated
-- expect: --faults none --clients 2 | stuck=safe double-hold=safe no-progress=safe
function acquire(lock)
  while redis.call('SETNX', lock.key, 1) == 0 do sleep(10000) end
  return true
end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  spawn(function()
    sleep(1)
    if acquire(lock) then purchase(lock) release(lock) end
  end)
end
