-- What a design can call: Redis, the shop and ZooKeeper (docs/lua-api.md).
local runtime = ...
local host, env, state = runtime.host, runtime.env, runtime.state
local blame, wait, whole = runtime.blame, runtime.wait, runtime.whole
local format, match, pack, tointeger = string.format, string.match, table.pack, math.tointeger

local function word(value)
  if runtime.to_word then value = runtime.to_word(value) end
  if type(value) == 'number' then return tostring(tointeger(value) or format('%.17g', value)) end
  return type(value) == 'string' and value
end

local function refuse(value, what)
  blame(format('%s is %s: give a string or a number', what, value == nil and 'nil' or 'a ' .. type(value)))
end

local function text(value, what) return word(value) or refuse(value, what) end

-- The last words of a call that waits for `ms`, or for ever.
function runtime.optional_limit(ms)
  if ms ~= nil then return tostring(runtime.millis(ms, 'waiting')) end
end

local function send(service, node, words)
  local thread, line = state.current, host.line()
  thread.words, thread.node = words, node
  local value, problem = wait('call', service, node, words, thread.acquiring, thread.releasing)
  thread.words, thread.node, state.replied_at = nil, nil, line
  return value, problem
end

local function insist(service, node, words)
  local value, problem = send(service, node, words)
  if problem == 'failure' then runtime.raise(value) end
  if not problem then return value end
  local script_line = match(value, '^ERR Error compiling script.- user_script:(%d+):')
  blame(value .. (script_line and host.script_hint(words[2] or '', tonumber(script_line)) or ''), state.replied_at)
end

-- Redis

local function command(...)
  local values, words = pack(...), {}
  if values.n == 0 then blame("a Redis command needs a name, as in redis.call('GET', key)") end
  if env.type(values[1]) == 'table' then blame('write redis.call(...) with a dot, and each argument by itself') end
  for place = 1, values.n do
    words[place] = word(values[place]) or refuse(values[place], format('argument %d of the Redis command', place))
  end
  return words
end

local function subscribe(node, name)
  local channel, owner = text(name, 'a channel'), tostring(env.thread_id())
  insist('channel', node, { 'subscribe', channel, owner })
  local function next_message(ms)
    local message, problem = send('channel', node, { 'next', channel, owner, runtime.optional_limit(ms) })
    return not problem and message or nil
  end
  return next_message, function() send('channel', node, { 'unsubscribe', channel, owner }) end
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
    subscribe = function(channel) return subscribe(node, channel) end,
  }
end
env.redis = env.nodes[1]

-- The shop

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
  begin = function() insist('shop', 0, { 'begin' }) end,
  commit = function() insist('shop', 0, { 'commit' }) end,
  rollback = function() insist('shop', 0, { 'rollback' }) end,
}

function env.db.insert_lock(key, owner)
  return insist('shop', 0, { 'insert_lock', text(key, 'the key of a lock'), text(owner, 'the owner of a lock') }) == 1
end

function env.db.delete_lock(key, owner)
  local words = { 'delete_lock', text(key, 'the key of a lock'), owner and text(owner, 'the owner of a lock') }
  return insist('shop', 0, words) == 1
end

-- ZooKeeper

local function zookeeper(verb, path, ...) return insist('zookeeper', 0, { verb, text(path, 'a path'), ... }) end

local function awaiting(path, kind)
  local owner, fired = tostring(env.thread_id()), false
  return function(ms)
    fired = fired or zookeeper('await', path, kind, owner, runtime.optional_limit(ms)) == 1
    return fired
  end
end

env.zk = {
  get = function(path) return zookeeper('get', path) end,
  set = function(path, data) return zookeeper('set', path, text(data, 'the data of a znode')) == 1 end,
  delete = function(path) return zookeeper('delete', path) == 1 end,
  exists = function(path) return zookeeper('exists', path) == 1 end,
  children = function(path) return zookeeper('children', path) end,
  watch = function(path) return zookeeper('exists', path, 'watch') == 1, awaiting(path, 'znode') end,
  watch_children = function(path) return zookeeper('children', path, 'watch'), awaiting(path, 'children') end,
}

function env.zk.create(path, options)
  options = options or {}
  local example = ', as in zk.create(path, { ephemeral = true, sequential = true, data = "" })'
  if type(options) ~= 'table' then blame('the options of a znode are a table' .. example) end
  for name in env.pairs(options) do
    if name ~= 'ephemeral' and name ~= 'sequential' and name ~= 'data' then
      blame(format('a znode has no option %s: give ephemeral, sequential or data%s', env.tostring(name), example))
    end
  end
  local mode = (options.ephemeral and 'ephemeral' or 'persistent') .. (options.sequential and '-sequential' or '')
  return zookeeper('create', path, text(options.data or '', 'the data of a znode'), mode)
end
