-- Modelled on go-redsync: 32 tries, a random 50..250 ms delay, 1% drift, validity in nanoseconds.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
design = { nodes = 3 }
local function everywhere(action)
  local jobs, count = {}, 0
  for i, node in ipairs(nodes) do
    jobs[i] = function() if action(node) then count = count + 1 end end
  end
  parallel(table.unpack(jobs))
  return count
end
function release(lock)
  return everywhere(function(node) return node.try('EVAL', DELETE_IF_MINE, 1, lock.key, lock.token) == 1 end)
end
function acquire(lock)
  lock.token = uuid()
  local expiry = lock.ttl * 1000000
  for try = 1, 32 do
    if try > 1 then sleep(random(0, 199) + 50) end
    local clock = stopwatch()
    local won = everywhere(function(node) return node.try('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) end)
    local validity = expiry - clock() * 1000000 - math.floor(expiry * 0.01)
    if won > #nodes // 2 and validity > 0 then
      lock.valid_until = now() * 1000000 + validity
      return true
    end
    release(lock)
  end
  return false
end
