-- Modelled on abelaska's jedis-lock: the value is "uuid:expiry ms", a 10 s budget spent 100 ms at a time.
function acquire(lock)
  local id, budget = uuid(), 10000
  while budget >= 0 do
    local mine = id .. ':' .. (now() + lock.ttl + 1)
    if redis.call('SETNX', lock.key, mine) == 1 then return true end
    local seen = redis.call('GET', lock.key)
    local owner, expiry = (seen or ':0'):match('^(.*):(%d+)$')
    if tonumber(expiry) < now() or owner == id then
      local old = redis.call('GETSET', lock.key, mine)
      if old and old == seen then return true end
    end
    budget = budget - 100
    sleep(100)
  end
  return false
end
function release(lock) redis.call('DEL', lock.key) end
