design = {
  title = { en = "No lock", zh = "不加锁" },
  lesson = {
    en = "Two requests read the same stock and both sell it. No fault is needed.",
    zh = "两个请求读到同一份库存，各自卖出。没有任何故障也会超卖。",
  },
  mended_by = 'setnx',
  claims = {
    { faults = 'none', violated = { 'oversell' } },
    { faults = 'none', violated = { 'double-hold' }, holds = { 'stuck' } },
  },
}

function acquire(lock)
  return true
end

function release(lock)
end
