-- Modelled on Curator's InterProcessMutex.acquire(10 s): watch the predecessor, count the wait down by wall clock.
function acquire(lock)
  local base, start, budget = '/locks/' .. lock.key, now(), 10000
  lock.path = zk.create(base .. '/lock-', { ephemeral = true, sequential = true })
  local mine = lock.path:match('[^/]+$')
  while true do
    local names, place = zk.children(base), nil
    table.sort(names)
    for i, name in ipairs(names) do if name == mine then place = i end end
    if not place then error('our node is gone') end
    if place == 1 then return true end
    local there, changed = zk.watch(base .. '/' .. names[place - 1])
    if there then
      budget = budget - (now() - start)
      start = now()
      if budget <= 0 then
        zk.delete(lock.path)
        return false
      end
      changed(budget)
    end
  end
end
function release(lock) zk.delete(lock.path) end
