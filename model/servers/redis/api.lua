-- What a design can ask of Redis (docs/lua-api.md).
local runtime = ...
local host, env, blame, calls = runtime.host, runtime.env, runtime.blame, runtime.calls
local word, text, refuse, send, insist = calls.word, calls.text, calls.refuse, calls.send, calls.insist
local format, math_type, min = string.format, math.type, math.min
local move, pack, unpack = table.move, table.pack, table.unpack

local function command(...)
  local values, words = pack(...), {}
  if values.n == 0 then blame("a Redis command needs a name, as in redis.call('GET', key)") end
  if env.type(values[1]) == 'table' then blame('write redis.call(...) with a dot, and each argument by itself') end
  for place = 1, values.n do
    words[place] = word(values[place]) or refuse(values[place], format('argument %d of the Redis command', place))
  end
  return words
end

local function commands_of(...)
  local lists, commands = pack(...), {}
  for place = 1, lists.n do
    local list = lists[place]
    if env.type(list) ~= 'table' or list[1] == nil or env.type(list[1]) == 'table' then
      blame("a pipeline takes each command as a list, as in redis.pipeline({ 'GET', key }, { 'PTTL', key })")
    end
    -- A nil in the list must be refused, and not end it.
    local last = 0
    for key in next, list do
      if math_type(key) ~= 'integer' then
        blame("a command is a plain list of words, with no named field: write { 'SET', key, value, 'NX' }")
      end
      last = key > last and key or last
    end
    commands[place] = command(unpack(list, 1, min(last, 10000)))
  end
  return commands
end

-- The commands after one, each after its length.
local function rest_after(commands, done)
  local rest = {}
  for place = done + 1, #commands do
    rest[#rest + 1] = tostring(#commands[place])
    move(commands[place], 1, #commands[place], #rest + 1, rest)
  end
  return rest
end

-- An error stops none of the commands, since all have been sent.
local function pipeline(node, ...)
  local commands, replies, refused = commands_of(...), {}, nil
  for place, words in ipairs(commands) do
    local value, problem = send('redis', node, words, place > 1, rest_after(commands, place))
    if problem == 'failure' then calls.raise_problem(words, value, problem) end
    if problem then refused = refused or { words, value, problem } end
    replies[place] = value ~= nil and value
  end
  if refused then calls.raise_problem(unpack(refused)) end
  return replies
end

local function subscribe(node, name)
  local channel, owner = text(name, 'a channel'), tostring(env.thread_id())
  insist('channel', node, { 'subscribe', channel, owner })
  local function next_message(ms)
    local message, problem = send('channel', node, { 'next', channel, owner, runtime.time_limit(ms) })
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
    pipeline = function(...) return pipeline(node, ...) end,
    subscribe = function(channel) return subscribe(node, channel) end,
  }
end
env.redis = env.nodes[1]
for _, node in ipairs(env.nodes) do calls.declare_blind(node.call, node.try, node.pipeline, node.subscribe) end
