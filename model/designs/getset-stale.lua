design = {
  title = { en = "GETSET with a deadline computed once", zh = "GETSET，但截止时间只算了一次" },
  lesson = {
    en = "A late retry stores a deadline that is nearly past, so the next client takes over a live lock.",
    zh = "重试时写入的还是当初的截止时间，锁刚到手就“过期”，随即被别人抢走。",
  },
  mended_by = 'getset',
  attempts = 4,
  claims = {
    { faults = 'none', violated = { 'double-hold' } },
    { faults = 'none', attempts = 1, holds = { 'double-hold' } },
  },
}

function acquire(lock)
  lock.deadline = lock.deadline or now() + lock.ttl -- kept from the first attempt
  if redis.call('SETNX', lock.key, lock.deadline) == 1 then return true end
  local seen = redis.call('GET', lock.key)
  if not seen or tonumber(seen) >= now() then return false end
  return redis.call('GETSET', lock.key, lock.deadline) == seen
end

function release(lock)
  if redis.call('GET', lock.key) == tostring(lock.deadline) then
    redis.call('DEL', lock.key)
  end
end
