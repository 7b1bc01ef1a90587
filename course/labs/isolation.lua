-- Lab isolation. How old is what you read under the lock?
-- 持锁期间读到的数据是什么时候的？

design = { stock = 2 }

function acquire(lock)
  db.begin()
  -- A repeat buyer need not wait for the lock. 买过的用户不必等锁。
  if db.orders() > 0 then
    db.rollback()
    return false
  end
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
