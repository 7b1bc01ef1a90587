-- The holder makes no call to the shop while it is inside, and can still lose its connection.
-- expect: --faults partition --clients 2 | double-hold=violated
-- expect: --faults pause --clients 2 | double-hold=violated
-- expect: --faults crash,slow-work --clients 2 | double-hold=safe stuck=safe
function acquire(lock) return db.get_lock(lock.key) end
function release(lock) db.release_lock(lock.key) end
function purchase(lock) work() end
