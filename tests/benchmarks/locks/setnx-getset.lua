-- Modelled on the recipe on Redis's SETNX page: whole Unix seconds plus one, GETSET to take over.
local function unix() return now() // 1000 end
function acquire(lock)
  local seconds = math.ceil(lock.ttl / 1000)
  while true do
    lock.ends = unix() + seconds + 1
    if redis.call('SETNX', lock.key, lock.ends) == 1 then return true end
    local seen = tonumber(redis.call('GET', lock.key) or '')
    if seen and seen < unix() then
      lock.ends = unix() + seconds + 1
      local old = redis.call('GETSET', lock.key, lock.ends)
      if not old or tonumber(old) < unix() then return true end
    end
    sleep(100)
  end
end
function release(lock)
  if unix() < lock.ends then redis.call('DEL', lock.key) end
end
