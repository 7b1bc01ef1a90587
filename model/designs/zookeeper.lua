design = {
  title = { en = "ZooKeeper: a queue of ephemeral nodes", zh = "ZooKeeper：临时顺序节点" },
  lesson = {
    en = "A dead holder's node goes with its session. So does a paused holder's, which then wakes and goes on.",
    zh = "持有者宕机，节点随会话消失；可 GC 停顿同样会让会话过期，而它醒来后还以为自己持有锁。",
  },
  mended_by = 'zookeeper-fenced',
  claims = {
    { faults = 'pause', violated = { 'double-hold', 'oversell' } },
    { faults = { 'slow-work', 'crash', 'failover' }, holds = 'all' },
    { faults = 'partition', violated = { 'double-hold' } },
    { faults = 'lost-reply', clients = 2, holds = 'all' },
    { faults = { 'pause', 'partition' }, clients = 2, holds = { 'stuck' } },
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
  return true
end

function release(lock)
  repeat until pcall(zk.delete, lock.path)
end
