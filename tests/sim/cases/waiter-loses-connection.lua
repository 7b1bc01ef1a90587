-- Every call is made again if it fails, but for the wait, whose failure leaves the waiter's znode behind.
-- by: check
-- expect: --faults pause --clients 2 --work 25s | stuck=violated
-- expect: --faults crash --clients 2 | stuck=safe
local function insist(call, ...)
  while true do
    local ok, first, second = pcall(call, ...)
    if ok then return first, second end
  end
end

local function take(path, token)
  while not insist(zk.create, path, { ephemeral = true, data = token }) and insist(zk.get, path) ~= token do
    local exists, changed = insist(zk.watch, path)
    if exists then changed() end
  end
end

local function give_back(path, token)
  repeat until pcall(function() return zk.get(path) == token and zk.delete(path) end)
end

function acquire(lock)
  lock.token = uuid()
  take('/door', lock.token)
  take('/lock', lock.token)
  give_back('/door', lock.token)
  return true
end
function release(lock) give_back('/lock', lock.token) end
