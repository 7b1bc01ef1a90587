-- How a call is sent. Each server's api.lua makes the functions that a design sees (docs/lua-api.md) out of these.
local runtime = ...
local host, state = runtime.host, runtime.state
local blame, wait = runtime.blame, runtime.wait
local format, match, tointeger = string.format, string.match, math.tointeger

local function word(value)
  if runtime.to_word then value = runtime.to_word(value) end
  if type(value) == 'number' then return tostring(tointeger(value) or format('%.17g', value)) end
  return type(value) == 'string' and value
end

local function refuse(value, what)
  blame(format('%s is %s%s', what, value == nil and 'nil' or 'a ' .. type(value), host.advice('word')))
end

local function text(value, what) return word(value) or refuse(value, what) end

-- The last words of a call that waits for `ms`, or for ever.
function runtime.time_limit(ms)
  if ms ~= nil then return tostring(runtime.millis(ms, 'waiting')) end
end

-- Gives the reply, and then 'error' or 'failure' if it is one. `service` is a name in model/servers/services.hpp.
-- In a pipeline, `continues` is set after the first command, and `rest` has those still to come.
local function send(service, node, words, continues, rest)
  local thread, line = state.current, continues and state.replied_at or host.line()
  thread.call = { node, words, continues, rest }
  local value, problem = wait('call', service, node, words, thread.acquiring, thread.releasing, continues, rest)
  thread.call, state.replied_at = nil, line
  return value, problem
end

-- Raises a failure. An error is a mistake in the design.
local function raise_problem(words, value, problem)
  if problem == 'failure' then runtime.raise(value) end
  local lacks_count = not match(words[3] or '', '^%d+$') or match(value, '^ERR Number of keys')
  if match(words[1], '^[Ee][Vv][Aa][Ll]') and lacks_count then blame(value .. host.advice('keys'), state.replied_at) end
  local script_line = match(value, '^ERR Error compiling script.- user_script:(%d+):')
  blame(value .. (script_line and host.script_hint(words[2] or '', tonumber(script_line)) or ''), state.replied_at)
end

-- Gives the reply, or raises.
local function insist(service, node, words)
  local value, problem = send(service, node, words)
  if problem then raise_problem(words, value, problem) end
  return value
end

runtime.calls = {
  word = word, text = text, refuse = refuse, send = send, raise_problem = raise_problem, insist = insist,
}

-- For functions that only pass their arguments on, or compare them for equality. An exhaustive search may then give
-- them symbols, where any other function gets real values (open_library.lua).
-- Never give them in the order of `pairs`: every Lua state must build the runtime alike.
runtime.calls.blind = {}
function runtime.calls.declare_blind(...)
  for _, native in ipairs({ ... }) do table.insert(runtime.calls.blind, native) end
end
