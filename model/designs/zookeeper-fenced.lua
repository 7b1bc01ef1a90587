design = {
  title = { en = "ZooKeeper with a fence", zh = "ZooKeeper 加 fencing token" },
  lesson = {
    en = "Under a lasting parent the sequence number only grows, so the shop can turn away every stale holder.",
    zh = "父节点是持久节点，序号就只增不减，数据库凭它就能拒绝所有过期的持有者。",
  },
  claims = {
    { faults = 'pause', violated = { 'double-hold' } },
    { faults = 'all', holds = { 'oversell', 'lost-update' } },
  },
}

local function number_of(name) return tonumber(name:match('%-(%d+)$')) end

-- A call that fails may or may not have run, so a request knows its node by the token in the name, as Curator does.
-- Gives that node, and the one just before it in the queue.
local function find_own(lock)
  local names = zk.children('/' .. lock.key)
  table.sort(names, function(a, b) return number_of(a) < number_of(b) end)
  for place, name in ipairs(names) do
    if name:find(lock.token, 1, true) then return name, names[place - 1] end
  end
end

local function join(lock)
  zk.create('/' .. lock.key) -- a parent that is made on the way may vanish, and its sequence with it
  zk.create('/' .. lock.key .. '/' .. lock.token .. '-', { ephemeral = true, sequential = true })
end

local function wait_for_turn(lock)
  while true do
    local own, ahead = find_own(lock)
    if not own then
      join(lock)
    elseif ahead then
      local exists, changed = zk.watch('/' .. lock.key .. '/' .. ahead)
      if exists then changed() end
    else
      return own
    end
  end
end

function acquire(lock)
  lock.token = uuid()
  pcall(join, lock)
  local ok, own
  repeat ok, own = pcall(wait_for_turn, lock) until ok
  lock.path = '/' .. lock.key .. '/' .. own
  lock.fence = number_of(own)
  return true
end

function release(lock)
  repeat until pcall(zk.delete, lock.path)
end
