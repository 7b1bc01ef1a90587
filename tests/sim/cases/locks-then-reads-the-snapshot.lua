-- The row is locked, but the stock comes from a plain read, which sees the snapshot of an earlier one.
-- expect: --faults none --clients 2 --stock 2 | lost-update=violated double-hold=safe
-- expect: --faults none --clients 2 --isolation read-committed | lost-update=safe oversell=safe
function acquire(lock)
  db.begin()
  db.orders()
  db.stock_for_update()
  return true
end
function release(lock) db.commit() end
