-- The version is newer than the stock that goes with it.
-- expect: --faults none --clients 2 | lost-update=violated oversell=violated
function acquire(lock) return true end
function release(lock) end
function purchase(lock)
  local stock = db.stock()
  local version = db.version()
  if stock > 0 then db.sell_if_version(stock - 1, version) end
end
