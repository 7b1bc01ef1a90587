-- Modelled on ronnylt/redlock-php: servers in turn, 3 tries, a random 100..200 ms delay, float-ms validity.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
design = { nodes = 3 }
local function microtime() return now() / 1000 end
function release(lock)
  for _, node in ipairs(nodes) do node.try('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) end
end
function acquire(lock)
  lock.token = uuid()
  for _ = 1, 3 do
    local won, start = 0, microtime() * 1000
    for _, node in ipairs(nodes) do
      if node.try('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then won = won + 1 end
    end
    lock.validity = lock.ttl - (microtime() * 1000 - start) - (lock.ttl * 0.01 + 2)
    if won >= math.min(#nodes, #nodes // 2 + 1) and lock.validity > 0 then return true end
    release(lock)
    sleep(random(100, 200))
  end
  return false
end
