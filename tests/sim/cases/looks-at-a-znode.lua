-- A request that sees the znode, which outlives its maker, does not ask.
-- expect: --faults crash --clients 1 | stuck=violated
function acquire(lock) return zk.create('/lock') end
function release(lock) zk.delete('/lock') end
function request(lock)
  if not zk.exists('/lock') and acquire(lock) then purchase(lock) release(lock) end
end
