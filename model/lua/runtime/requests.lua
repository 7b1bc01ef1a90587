-- How a request is served: the calling code that a design may replace, and the watch that is kept on its
-- acquire and release.
local runtime = ...
local host, env, state = runtime.host, runtime.env, runtime.state
local blame = runtime.blame
local format, pack, remove, unpack = string.format, table.pack, table.remove, table.unpack

-- `globals` are the design's, or those of a lab's harness.
local function add_calling_code(globals)
  function globals.request(lock)
    for attempt = 1, lock.attempts do
      if globals.acquire(lock) then
        local ok, err = globals.pcall(globals.purchase, lock)
        globals.release(lock)
        if not ok then globals.error(err, 0) end
        return
      end
      host.own_line()
      if attempt < lock.attempts then globals.sleep(lock.retry) end
    end
  end

  function globals.purchase(lock)
    host.own_line()
    local stock = globals.db.stock(lock.fence)
    globals.work()
    if stock > 0 then globals.db.sell(stock - 1, lock.fence) end
  end
end
add_calling_code(env)

local function key_of(lock)
  return runtime.text_of(not state.sealed and type(lock) == 'table' and lock.key or state.current.request.key)
end

-- Of a request's nested holds on a key, the one that counts: the first that is not shared, or else the first.
local function strongest(request, key)
  local found
  for _, hold in ipairs(request.holds) do
    if hold.key == key and (not found or (found.shared and not hold.shared)) then found = hold end
  end
  return found
end

local function announce(thread, key, before)
  local hold = strongest(thread.request, key)
  if not hold then return host.act('leave', thread.slot, key) end
  if hold ~= before then host.act('enter', thread.slot, key, hold.shared, runtime.shown(hold.lock)) end
end

-- `owner` is the thread whose end ends the hold, if that is not the one that serves the request.
local function add_hold(thread, hold)
  local request = thread.request
  local before = strongest(request, hold.key)
  hold.owner = thread.slot >= host.scenario.threads and thread.slot or nil
  request.holds[#request.holds + 1] = hold
  announce(thread, hold.key, before)
end

local function enter(thread, lock)
  local shared = not state.sealed and type(lock) == 'table' and lock.shared
  add_hold(thread, { lock = lock, key = key_of(lock), shared = shared })
end

local function leave(thread, place)
  local key = thread.request.holds[place].key
  local before = strongest(thread.request, key)
  local hold = remove(thread.request.holds, place)
  announce(thread, key, before)
  return hold
end

-- Of the request's other threads, one that is at the business that a lock protects, and whether there is any.
local function heir_of(thread)
  local survives = false
  for slot = 0, host.scenario.most_threads - 1 do
    local other = state.threads[slot]
    if other and other ~= thread and other.request == thread.request then
      if other.in_business then return other, true end
      survives = true
    end
  end
  return nil, survives
end

-- A hold that is never released ends with its request, and with the thread that took it. But it may have been
-- handed to a worker, which cannot be told from a watchdog until it works or uses the shop.
function runtime.end_holds(thread)
  local request, serves = thread.request, thread.slot < host.scenario.threads
  if serves then request.over, request.tried = true, nil end
  for place = #request.holds, 1, -1 do
    local hold = request.holds[place]
    if hold.owner == thread.slot then hold.owner = nil end
    if request.over and not hold.owner then
      local heir, survives = heir_of(thread)
      hold.owner = heir and heir.slot
      if not heir then leave(thread, place) end
      if not heir and survives then request.lapsed = { hold, unpack(request.lapsed or {}) } end
    end
  end
end

function runtime.begin_business(thread)
  if thread.acquiring or thread.releasing or thread.slot < host.scenario.threads then return end
  local lapsed = thread.request.lapsed or {}
  thread.in_business, thread.request.lapsed = true, nil
  for _, hold in ipairs(lapsed) do add_hold(thread, hold) end
end

local function pass_on(results)
  if not results[1] then error(results[2], 0) end
  return unpack(results, 2, results.n)
end

local function watched_acquire(acquire)
  return function(lock, ...)
    local thread = state.current
    if thread.acquiring then return acquire(lock, ...) end
    local first_try = not thread.request.tried
    thread.acquiring, thread.request.tried = true, true
    host.act('ask', thread.slot)
    local results = pack(pcall(acquire, lock, ...))
    thread.acquiring = nil
    if results[1] and results[2] == 0 then
      -- After `return redis.call(...)` no line of the design has run since the call.
      host.zero_granted(host.line() > 0 and host.line() or state.replied_at)
    end
    local request, key = thread.request, key_of(lock)
    if results[1] and results[2] then
      enter(thread, lock)
      if request.denied == key then request.denied = nil end
      host.act('grant', thread.slot, request.denied ~= nil)
    else
      request.denied = key
      host.act('refuse', thread.slot, first_try)
    end
    return pass_on(results)
  end
end

local function marked_release(release)
  return function(...)
    local thread = state.current
    if thread.releasing then return release(...) end
    thread.releasing = true
    local results = pack(pcall(release, ...))
    thread.releasing = nil
    return pass_on(results)
  end
end

local function watched_release(unmarked)
  local release = marked_release(unmarked)
  return function(lock, ...)
    local thread = state.current
    if thread.releasing then return release(lock, ...) end
    -- A release from within acquire undoes a failed try, and ends no earlier hold.
    local holds = thread.acquiring and {} or thread.request.holds
    for place = #holds, 1, -1 do
      if type(lock) ~= 'table' or rawequal(holds[place].lock, lock) or holds[place].key == key_of(lock) then
        leave(thread, place)
        break
      end
    end
    if not thread.acquiring then thread.in_business, thread.request.lapsed = nil, nil end
    if not thread.acquiring and not holds[1] then host.act('release', thread.slot) end
    return release(lock, ...)
  end
end

-- The two are kept out of the globals, so that every assignment to them is seen and wrapped.
-- Under a harness they begin and end no hold, but what the design's own call of release deletes is still judged.
local WATCHERS = { acquire = watched_acquire, release = watched_release }
local SEALED_WATCHERS = { release = marked_release }
state.watched = {}
setmetatable(env, {
  __index = state.watched,
  __newindex = function(_, name, value)
    local watcher = (state.sealed and SEALED_WATCHERS or WATCHERS)[name]
    if not watcher then return rawset(env, name, value) end
    state.watched[name] = type(value) == 'function' and watcher(value) or nil
  end,
  __metatable = false,
})

local function copy_of(original)
  local copy = {}
  for name, value in next, original do copy[name] = value end
  return copy
end

local SHOP_LOCKS = { insert_lock = true, delete_lock = true, get_lock = true, release_lock = true }
local function refuse_shop() blame("in this lab only the calling code may use the shop's stock and transactions") end

-- A harness has the API to itself, as it was before the design could change it. Unless it says otherwise, it also
-- has the calling code, and its calls alone begin and end a hold.
local function load_harness()
  local globals = {}
  local chunk = host.harness(globals)
  if not chunk then return end
  for name, value in next, env do globals[name] = value end
  globals.db, state.harness = copy_of(env.db), globals
  add_calling_code(globals)
  chunk()
  if globals.own_calling_code then return end
  state.sealed = true
  globals.acquire = watched_acquire(function(lock) return env.acquire(lock) end)
  globals.release = watched_release(function(lock) return env.release(lock) end)
  for name in next, globals.db do
    if not SHOP_LOCKS[name] then env.db[name] = refuse_shop end
  end
end

function runtime.invariant() return (state.harness or env).invariant end

local function load_design()
  local chunk = host.design(env)
  state.loading = 'the top level of a design'
  load_harness()
  chunk()
  state.loading, state.loaded = nil, true
  for _, name in ipairs({ 'acquire', 'release', 'request', 'purchase' }) do
    if type(env[name]) ~= 'function' then
      host.own_line()
      blame(format('the design has no function %s: write "function %s(lock) ... end", without "local"', name, name))
    end
  end
end

local function new_lock(thread)
  local scenario = host.scenario
  local lock = {
    key = 'lock', ttl = scenario.lease, retry = scenario.retry, work = scenario.work,
    attempts = scenario.attempts, replicas = scenario.replicas, holders = scenario.holders, product = 1,
  }
  if scenario.products > 1 then
    lock.product = host.ask('product', thread.slot)
    lock.key = 'lock:' .. lock.product
  end
  thread.request.key = lock.key
  if scenario.users > 0 then lock.user = host.ask('user', thread.slot) end
  -- Otherwise clients are alike until one looks at its user, so the world is asked only then.
  return setmetatable(lock, {
    __index = function(_, name)
      if name ~= 'user' then return nil end
      lock.user = host.ask('user', state.current.slot)
      return lock.user
    end,
  })
end

-- The body of a thread that the world starts.
function runtime.serve(job)
  if not state.loaded then load_design() end
  host.own_line()
  if job == 'request' then return (state.sealed and state.harness or env).request(new_lock(state.current)) end
  if type(job) == 'table' then return runtime.judge(job) end
  if job == 'setup' and env.setup ~= nil then return env.setup() end
end
