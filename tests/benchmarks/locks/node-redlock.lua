-- Modelled on node-redlock 5: ten retries of 200 ms with jitter of 100, 1% drift, vote statistics per attempt.
local DELETE_IF_MINE = [[if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0]]
design = { nodes = 3 }
local TAKE = [[
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1]]
local function execute(lock, script, retries)
  local history = {}
  while true do
    local stats, jobs = { yes = 0, no = 0, start = now() }, {}
    for i, node in ipairs(nodes) do
      jobs[i] = function()
        local vote = node.try('EVAL', script, 1, lock.key, lock.token, lock.ttl) == 1 and 'yes' or 'no'
        stats[vote] = stats[vote] + 1
      end
    end
    parallel(table.unpack(jobs))
    history[#history + 1] = stats
    if stats.yes > #nodes // 2 then return stats.start end
    if #history > retries then return nil end
    sleep(math.max(0, 200 + math.floor((math.random() * 2 - 1) * 100)))
  end
end
function acquire(lock)
  lock.token = uuid()
  local start = execute(lock, TAKE, 10)
  if not start then
    execute(lock, DELETE_IF_MINE, 0)
    return false
  end
  lock.expiration = start + lock.ttl - (math.floor(lock.ttl * 0.01 + 0.5) + 2)
  return true
end
function release(lock)
  lock.expiration = 0
  if not execute(lock, DELETE_IF_MINE, 10) then error('no quorum within the retry window') end
end
