-- It waits for an order of two lasting znodes, which the server may never give.
-- expect: --faults none --clients 1 | stuck=violated no-progress=violated
function setup() zk.create('/gate/b') zk.create('/gate/a') end
function acquire(lock)
  while zk.children('/gate')[1] ~= 'b' do sleep(100) end
  return zk.create('/lock', { ephemeral = true })
end
function release(lock) zk.delete('/lock') end
