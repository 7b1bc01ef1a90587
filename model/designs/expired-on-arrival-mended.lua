design = {
  title = { en = "A grant must leave time for the work", zh = "剩余时间必须够用" },
  lesson = {
    en = "Time the attempt. That some time is left is not enough: it must cover the longest work.",
    zh = "给加锁过程计时。只判断“还有剩余”不够，剩余时间必须长于最慢的业务。",
  },
  source = 'https://github.com/mike-marcacci/node-redlock/pull/369',
  clients = 2,
  timeout = '60s',
  claims = {
    { faults = 'delay', holds = { 'double-hold' } },
    { faults = 'delay', work = '25s', violated = { 'double-hold' } },
  },
}

local UNLOCK = [[
  if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
  return 0
]]

function release(lock)
  for _, node in ipairs(nodes) do node.try('EVAL', UNLOCK, 1, lock.key, lock.token) end
end

function acquire(lock)
  lock.token = uuid()
  local elapsed, votes = stopwatch(), 0
  for _, node in ipairs(nodes) do
    if node.try('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then votes = votes + 1 end
  end
  if votes > #nodes // 2 and lock.ttl - elapsed() > lock.ttl * 3 // 4 then return true end
  release(lock)
  return false
end
