-- One of two permits is enough, so a dead holder's does not keep anybody out.
-- expect: --faults crash --clients 1 | stuck=safe
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', lock.key) end
function request(lock)
  for _, permit in ipairs({ { key = 'first' }, { key = 'second' } }) do
    if acquire(permit) then work() return release(permit) end
  end
end
