design = {
  title = { en = "A mutex inside the process", zh = "进程内的互斥锁（synchronized）" },
  lesson = {
    en = "It orders the threads of one process. A second process has a mutex of its own.",
    zh = "它只能约束同一进程里的线程；部署第二个进程后，每个进程各有一把锁，照样超卖。",
  },
  mended_by = 'token-lua',
  claims = {
    { faults = 'none', clients = 2, violated = { 'oversell', 'double-hold' } },
    { faults = 'none', clients = 1, threads = 3, holds = 'all' },
  },
}

local guard = mutex()

function acquire(lock)
  guard:lock()
  return true
end

function release(lock)
  guard:unlock()
end
