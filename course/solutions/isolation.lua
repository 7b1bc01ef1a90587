design = { stock = 2 }

function acquire(lock)
  -- Outside the transaction, this read leaves no snapshot behind.
  if db.orders() > 0 then return false end
  db.begin()
  db.stock_for_update()
  return true
end

function release(lock)
  db.commit()
end

function purchase(lock)
  if db.orders() > 0 then return end
  local stock = db.stock()
  work()
  if stock > 0 then db.sell(stock - 1) end
end
