-- What a design can call: Redis, the shop, threads and clocks (docs/lua-api.md).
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

-- Servers

local function word(value, place)
  if runtime.to_word then value = runtime.to_word(value) end
  if type(value) == 'string' then return value end
  if type(value) == 'number' then return tostring(tointeger(value) or format('%.17g', value)) end
  blame(format('argument %d of the Redis command is %s: give a string or a number', place,
    value == nil and 'nil' or 'a ' .. type(value)))
end

local function send(service, node, words)
  local thread = state.current
  thread.words, thread.node = words, node
  local value, problem = wait('call', service, node, words, thread.acquiring, thread.releasing)
  thread.words, thread.node = nil, nil
  return value, problem
end

local function insist(service, node, words)
  local line = host.line()
  local value, problem = send(service, node, words)
  if problem == 'failure' then runtime.raise(value) end
  if problem then blame(value, line) end
  return value
end

local function command(...)
  local values, words = pack(...), {}
  if values.n == 0 then blame("a Redis command needs a name, as in redis.call('GET', key)") end
  if env.type(values[1]) == 'table' then blame('write redis.call(...) with a dot, and each argument by itself') end
  for place = 1, values.n do words[place] = word(values[place], place) end
  return words
end

env.nodes = {}
for node = 0, host.scenario.nodes - 1 do
  env.nodes[node + 1] = {
    call = function(...) return insist('redis', node, command(...)) end,
    try = function(...)
      local value, problem = send('redis', node, command(...))
      if problem then return nil, value end
      return value
    end,
  }
end
env.redis = env.nodes[1]

local function fence_word(fence)
  if fence ~= nil then return tostring(whole(tonumber(fence) or fence, 'a fence')) end
  return nil
end

env.db = {
  stock = function(fence) return insist('shop', 0, { 'stock', fence_word(fence) }) end,
  sell = function(left, fence)
    insist('shop', 0, { 'sell', tostring(whole(left, 'the stock given to db.sell')), fence_word(fence) })
  end,
  decrement = function() insist('shop', 0, { 'decrement' }) end,
  decrement_if_positive = function() return insist('shop', 0, { 'decrement_if_positive' }) == 1 end,
  add_order = function() insist('shop', 0, { 'add_order' }) end,
  orders = function() return insist('shop', 0, { 'orders' }) end,
}

-- Threads

function env.sleep(ms)
  if type(ms) ~= 'number' or ms ~= ms or ms > LONGEST_SLEEP then
    blame('sleep needs a number of milliseconds, of at most ten years, but got ' .. env.tostring(ms))
  end
  wait('sleep', ms > 0 and ceil(ms) or 0, state.current.mutexes > 0)
end

function env.work() wait('work') end

function env.spawn(body) runtime.spawn(body) end

function env.parallel(...)
  local bodies = pack(...)
  local group = { parent = state.current, left = bodies.n, results = {} }
  for place = 1, bodies.n do
    local thread = runtime.spawn(bodies[place])
    thread.group, thread.place, thread.acquiring = group, place, group.parent.acquiring
  end
  if group.left > 0 then wait() end
  if group.failure then env.error(group.failure[1], 0) end
  return unpack(group.results, 1, bodies.n)
end

function env.mutex()
  local owner, depth, waiters = nil, 0, {}
  local function lock()
    local thread = state.current
    while owner and owner ~= thread do
      waiters[thread.slot] = true
      wait()
    end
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

function env.random(low, high)
  if high == nil then low, high = 1, low end
  low, high = whole(low, 'the first value of random(a, b)'), whole(high, 'the last value of random(a, b)')
  if low > high then blame(format('random(%d, %d) has no value to give: put the lower one first', low, high)) end
  return runtime.draw(low, high)
end
math.random, math.randomseed = env.random, function() end

function env.log(...)
  local values = pack(...)
  for place = 1, values.n do values[place] = env.tostring(values[place]) end
  host.act('log', state.current.slot, concat(values, ' '))
end
env.print = env.log
