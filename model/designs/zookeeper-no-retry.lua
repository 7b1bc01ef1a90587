design = {
  title = { en = "ZooKeeper: a queue with no retries", zh = "ZooKeeper：临时顺序节点，失败不重试" },
  lesson = {
    en = "A call can fail while the session lives on. The node that it leaves then blocks the queue for good.",
    zh = "连接断开时调用会失败，会话却可能还在；没人删除的那个节点会一直堵住队列。",
  },
  mended_by = 'zookeeper',
  claims = {
    { faults = 'crash', clients = 2, holds = 'all' },
    { faults = 'pause', violated = { 'stuck', 'double-hold' } },
    { faults = 'lost-reply', violated = { 'stuck' }, holds = { 'double-hold' } },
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
