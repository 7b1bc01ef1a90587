-- Modelled on MySQL GET_LOCK tutorials: 2 s waits, five tries, doubling back-off with full jitter, timing logs.
function acquire(lock)
  local began = now() / 1000
  for try = 1, 5 do
    if db.get_lock(lock.key, 2 * 1000) then
      log(string.format('got it on try %d after %.3f s', try, now() / 1000 - began))
      return true
    end
    if try < 5 then sleep(math.random() * math.min(2, 0.1 * 2 ^ try) * 1000) end
  end
  return false
end
function release(lock)
  if not db.release_lock(lock.key) then log('the lock was not ours') end
end
