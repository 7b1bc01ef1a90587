---@meta
-- The API of a locklab design, for the Lua language server. It is never run. See docs/installing.md.

---One table a request. Add fields of your own.
---@class Lock
---@field key string `lock`, or with several products `lock:1` and so on. Change it to what you really lock.
---@field ttl integer The lease, in ms.
---@field retry integer The wait between attempts, in ms: a third of the lease.
---@field work integer The longest normal work, in ms.
---@field attempts integer How often a request tries for the lock.
---@field replicas integer Replicas of each master.
---@field holders integer Requests that may hold one lock at once.
---@field user integer
---@field product integer
---@field token? any Yours to set: what marks the key as this request's.
---@field fence? integer Yours to set: the default `purchase` gives it to the shop.
---@field shared? boolean Yours to set, for a read lock.
---@field [string] any

---A request that is between `acquire` and `release`.
---@class Hold
---@field key string
---@field shared boolean
---@field token? string
---@field fence? number
---@field request? Request

---@class Request
---@field client string
---@field user? integer
---@field product integer
---@field entered boolean It has held the lock.
---@field inside boolean It holds the lock now.
---@field ended? 'returned'|'raised'|'crashed'
---@field error? string

---A live thread that `spawn` started.
---@class BackgroundThread
---@field request? Request
---@field outlived integer The ms since its request ended, or 0.

---@class Server
---@field keys table<string, any> The live keys.
---@field ttls table<string, integer> The ms that each key has left.
---@field writers table<string, Request[]> Who wrote what each key holds.
---@field touchers table<string, Request> Who last changed each key or its TTL.

---What is committed of one product.
---@class Product
---@field stock integer
---@field orders integer

---What an invariant sees.
---@class World
---@field stock integer What is committed, over all products.
---@field orders integer What is committed, over all products.
---@field products Product[]
---@field inside Hold[] The holds, in no order.
---@field keys table<string, any> The live keys of `redis`.
---@field nodes table<string, any>[] The live keys of each node.
---@field ttls table<string, integer> The ms that each key of `redis` has left.
---@field writers table<string, Request[]> Who wrote what each key of `redis` holds.
---@field touchers table<string, Request> Who last changed each key of `redis`, or its TTL.
---@field servers Server[] The same for each node.
---@field requests Request[] Those that have arrived.
---@field threads BackgroundThread[]

---@alias Wording string|{ en: string?, zh: string? }

---@class Design
---@field title? Wording
---@field lesson? Wording
---@field source? string A link to where the design, or its failure, was described.
---@field mended_by? string A built-in design that survives its failure.
---@field claims? table[] The verdicts that the lesson asserts, such as `{ faults = 'crash', violated = { 'stuck' } }`.
---@field [string] any A default of the scenario, such as `nodes = 3`.

-- What a design defines

---@type Design
design = {}

---Required. Gives a true value if the request now holds the lock. In Lua `0` is true: compare with `== 1`.
---@param lock Lock
---@return any
function acquire(lock) end

---Required. Gives the lock up.
---@param lock Lock
function release(lock) end

---Optional. Replaces the calling code, which tries `acquire`, and then calls `purchase` and `release`.
---@param lock Lock
function request(lock) end

---Optional. Replaces what is done under the lock: read the stock, work, and sell.
---@param lock Lock
function purchase(lock) end

---Optional. Runs once before any client, in a process of its own, and takes no time.
function setup() end

---Optional. It is judged after every step, and must give a true value.
---@param world World
---@return any holds
---@return any? message
function invariant(world) end

-- Redis

---The first of `nodes`.
---@class Node
redis = {}

---Independent masters.
---@type Node[]
nodes = {}

---Sends one command. A nil reply is `nil`, a status is its text, and an integer is a number.
---An error reply, a time-out or a lost connection raises.
---@param command string
---@param ... string|number
---@return any
function redis.call(command, ...) end

---As `call`, but gives `nil, err` in place of raising. The command may have run all the same.
---@param command string
---@param ... string|number
---@return any reply
---@return string? err
function redis.try(command, ...) end

---Sends the commands on one connection, and gives their replies, with `false` for nil.
---It raises if the connection fails.
---@param ... (string|number)[] Each command is a list of words.
---@return any[] replies
function redis.pipeline(...) end

---`next` waits that long (with no `ms`, for ever) for the next message, and otherwise gives `nil`.
---@param channel string
---@return fun(ms?: number): string? next
---@return fun() unsubscribe
function redis.subscribe(channel) end

-- Threads, clocks and chance

---Waits. A fraction is rounded up.
---@param ms number
function sleep(ms) end

---Starts a thread, which shares the process's globals and outlives its request.
---@param body function
function spawn(body) end

---Runs each function in a thread, waits for all, and gives the first result of each. It raises the first error.
---@param ... function
---@return any ...
function parallel(...) end

---@class Mutex
---@field lock fun(self?: Mutex) Waits for it. The thread that holds it may lock it again.
---@field unlock fun(self?: Mutex)

---A lock among the threads of one process.
---@return Mutex
function mutex() end

---The process's wall clock, in ms since 1970. A fault can make it jump.
---@return integer
function now() end

---Gives a function that tells the monotonic ms since this call.
---@return fun(): integer
function stopwatch() end

---A unique string that names its maker, such as `A01-uuid`.
---@return string
function uuid() end

---A number that is unique inside a process, and recurs in every other.
---@return integer
function thread_id() end

---A whole number from `low` to `high`, which the schedule chooses.
---@param low integer
---@param high integer
---@return integer
---@overload fun(high: integer): integer
function random(low, high) end

---Adds a line to the report.
---@param ... any
function log(...) end

---The business logic takes its time.
function work() end

-- The shop

---The shop's database. With a fence, a call raises if the shop has seen a higher one, and otherwise records it.
---@class Shop
db = {}

---Reads the stock.
---@param fence? integer
---@return integer
function db.stock(fence) end

---Locks the product's row until the transaction ends, and reads its newest stock: SELECT ... FOR UPDATE.
---@return integer
function db.stock_for_update() end

---Reads the product's version, which each sale raises. Read it before the stock.
---@return integer
function db.version() end

---Sets the stock to `left` and adds an order, if the product still has this version.
---@param left integer
---@param version integer
---@return boolean sold
function db.sell_if_version(left, version) end

---Sets the stock to `left` and adds an order, atomically.
---@param left integer
---@param fence? integer
function db.sell(left, fence) end

---Lowers the stock by one, whatever it is, and adds an order.
function db.decrement() end

---Lowers the stock by one and adds an order, if there is any stock.
---@return boolean sold
function db.decrement_if_positive() end

---Adds an order, and leaves the stock alone.
function db.add_order() end

---Counts this user's orders.
---@return integer
function db.orders() end

---In setup(): makes a unique index, so that a call which would give a user a second order raises.
function db.unique_orders() end

---Begins this thread's transaction, which locks the rows that it writes. See --isolation.
function db.begin() end

---Ends the transaction, and lets others see its writes.
function db.commit() end

---Ends the transaction, and drops its writes.
function db.rollback() end

---Adds a row to a table whose keys are unique.
---@param key string|number
---@param owner string|number
---@return boolean inserted
function db.insert_lock(key, owner) end

---Deletes the key's row, if it is this owner's. With no `owner`, any row is deleted.
---@param key string|number
---@param owner? string|number
---@return boolean deleted
function db.delete_lock(key, owner) end

---Takes a named lock for this thread's connection: GET_LOCK. It waits for `ms`, or for ever.
---@param name string|number
---@param ms? number
---@return boolean locked
function db.get_lock(name, ms) end

---Undoes one db.get_lock of this connection: RELEASE_LOCK.
---@param name string|number
---@return boolean released
function db.release_lock(name) end

-- ZooKeeper

---This process's session with ZooKeeper.
---@class ZooKeeper
zk = {}

---Waits that long (with no `ms`, for ever), and gives whether there was a change since the watch was set.
---@alias Changed fun(ms?: number): boolean

---Makes a znode, and its parents as needed. Those may vanish once empty: create a parent yourself to keep it.
---@param path string
---@param options? { ephemeral: boolean?, sequential: boolean?, data: string|number? }
---@return string? path `nil` if it exists
function zk.create(path, options) end

---@param path string
---@return string? data `nil` if there is no such znode
function zk.get(path) end

---@param path string
---@param data string|number
---@return boolean found
function zk.set(path, data) end

---@param path string
---@return boolean
function zk.exists(path) end

---A znode with children is not deleted.
---@param path string
---@return boolean deleted
function zk.delete(path) end

---The children's names, in any order. Sort them.
---@param path string
---@return string[]
function zk.children(path) end

---As `exists`, and sets a watch.
---@param path string
---@return boolean exists
---@return Changed changed
function zk.watch(path) end

---As `children`, and sets a watch.
---@param path string
---@return string[] children
---@return Changed changed
function zk.watch_children(path) end
