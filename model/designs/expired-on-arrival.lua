design = {
  title = { en = "A grant that has expired on arrival", zh = "回复到达时，锁已经过期" },
  lesson = {
    en = "A late reply says “granted” of a key that is gone, or nearly gone.",
    zh = "迟到的回复说“加锁成功”，可那个 key 已经过期，或者马上就要过期。",
  },
  source = 'https://github.com/mike-marcacci/node-redlock/pull/369',
  mended_by = 'expired-on-arrival-mended',
  clients = 2,
  timeout = '60s',
  claims = {
    { faults = 'delay', violated = { 'double-hold' } },
    { faults = 'none', holds = 'all' },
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
  local votes = 0
  for _, node in ipairs(nodes) do
    if node.try('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then votes = votes + 1 end
  end
  if votes > #nodes // 2 then return true end -- however long that took
  release(lock)
  return false
end
