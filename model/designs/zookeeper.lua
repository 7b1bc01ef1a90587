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
