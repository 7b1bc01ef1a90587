-- What a design can ask of Redis (docs/lua-api.md).
local runtime = ...
local host, env, blame, calls = runtime.host, runtime.env, runtime.blame, runtime.calls
local word, text, refuse, send, insist = calls.word, calls.text, calls.refuse, calls.send, calls.insist
local format, pack = string.format, table.pack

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
    subscribe = function(channel) return subscribe(node, channel) end,
  }
end
env.redis = env.nodes[1]
for _, node in ipairs(env.nodes) do calls.declare_blind(node.call, node.try, node.subscribe) end
