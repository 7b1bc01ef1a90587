-- What a design can call: threads, clocks and chance (docs/lua-api.md).
local runtime = ...
local host, env, state = runtime.host, runtime.env, runtime.state
local blame, wait = runtime.blame, runtime.wait
local concat, format, pack, unpack = table.concat, string.format, table.pack, table.unpack
local ceil, tointeger = math.ceil, math.tointeger

local LONGEST_SLEEP = 10 * 365 * 24 * 3600 * 1000

local function whole(value, what)
  local number = type(value) == 'number' and tointeger(value)
  if not number then blame(format('%s must be a whole number, but is %s', what, env.tostring(value))) end
  return number
end
runtime.whole = whole

function runtime.millis(ms, what)
  if type(ms) ~= 'number' or ms ~= ms or ms > LONGEST_SLEEP then
    blame(format('%s needs a number of milliseconds, of at most ten years, but got %s', what, env.tostring(ms)))
  end
  return ms > 0 and ceil(ms) or 0
end

-- Threads

function env.sleep(ms) wait('sleep', runtime.millis(ms, 'sleep'), state.current.mutexes > 0) end

function env.work()
  local cause, problem = wait('work')
  if problem then runtime.raise(cause) end
end

function env.spawn(body) runtime.spawn(body) end

function env.parallel(...)
  local bodies = pack(...)
  local group = { parent = state.current, left = bodies.n, results = {}, waiting = {} }
  for place = 1, bodies.n do
    local thread = runtime.spawn(bodies[place])
    thread.group, thread.place, thread.acquiring = group, place, group.parent.acquiring
  end
  if group.left > 0 then runtime.wait_in(group.waiting) end
  if group.failure then env.error(group.failure[1], 0) end
  return unpack(group.results, 1, bodies.n)
end

function env.mutex()
  local owner, depth, waiters = nil, 0, {}
  local function lock()
    local thread = state.current
    while owner and owner ~= thread do runtime.wait_in(waiters) end
    owner, depth, thread.mutexes = thread, depth + 1, thread.mutexes + 1
  end
  local function unlock()
    if not owner then blame('this mutex is not locked') end
    depth, owner.mutexes = depth - 1, owner.mutexes - 1
    if depth > 0 then return end
    for slot in env.pairs(waiters) do host.act('ready', slot) end
    owner, waiters = nil, {}
  end
  return { lock = lock, unlock = unlock }
end

function env.thread_id() return state.current.slot + 1 end

-- Clocks, chance and the report

function env.now() return host.ask('wall_clock') end

function env.stopwatch()
  local start = host.ask('monotonic_clock')
  return function() return host.ask('monotonic_clock') - start end
end

function env.uuid() return host.token(host.ask('token')) end

function runtime.draw(low, high) return host.ask('random', low, high) end

local function random(low, high)
  if high == nil then low, high = 1, low end
  low, high = whole(low, 'the first value of random(a, b)'), whole(high, 'the last value of random(a, b)')
  if low > high then blame(format('random(%d, %d) has no value to give: put the lower one first', low, high)) end
  return runtime.draw(low, high)
end
env.random = random
function math.random(...)
  if select('#', ...) == 0 then return runtime.draw(0, (1 << 32) - 1) / (1 << 32) end
  if select('#', ...) == 1 and ... == 0 then return runtime.draw(math.mininteger, math.maxinteger) end
  return random(...)
end

function math.randomseed() end

function env.log(...)
  local values = pack(...)
  for place = 1, values.n do values[place] = env.tostring(values[place]) end
  host.act('log', state.current.slot, concat(values, ' '))
end
env.print = env.log
