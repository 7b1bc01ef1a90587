design = {
  title = { en = "ZooKeeper with a fence", zh = "ZooKeeper 加 fencing token" },
  lesson = {
    en = "The sequence number only grows and is never lost, so the shop can turn away every stale holder.",
    zh = "节点序号只增不减，也不会丢失，数据库凭它就能拒绝所有过期的持有者。",
  },
  claims = {
    { faults = 'pause', violated = { 'double-hold' } },
    { faults = 'all', holds = { 'oversell', 'lost-update' } },
  },
}

-- The name that stands just before `own` in the queue, if any does.
local function ahead_of(own, names)
  table.sort(names)
  for place, name in ipairs(names) do
    if name == own then return names[place - 1] end
  end
  error('the session has expired')
end

function acquire(lock)
  local queue = '/' .. lock.key .. '/'
  lock.path = zk.create(queue .. 'n-', { ephemeral = true, sequential = true })
  lock.fence = tonumber(lock.path:sub(-10))
  while true do
    local ahead = ahead_of(lock.path:sub(#queue + 1), zk.children('/' .. lock.key))
    if not ahead then return true end
    local exists, changed = zk.watch(queue .. ahead)
    if exists then changed() end
  end
end

function release(lock)
  zk.delete(lock.path)
end
