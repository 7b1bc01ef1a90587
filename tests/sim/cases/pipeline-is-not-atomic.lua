-- Another client's commands may run between those of a pipeline.
-- expect: --faults none --clients 2 | double-hold=violated
-- real
function acquire(lock)
  return not redis.pipeline({ 'GET', lock.key }, { 'SET', lock.key, 1, 'PX', lock.ttl })[1]
end
function release(lock) redis.call('DEL', lock.key) end
