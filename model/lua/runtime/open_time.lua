-- Clocks, chance and waiting in an exhaustive search, where they give and take open numbers.
local runtime = ...
local host, env, state = runtime.host, runtime.env, runtime.state
local is_open, exact, is_length = host.is_open, runtime.exact, runtime.numbers.is_length

local MOST_DRAWS = 8

-- No time passes while a process runs, so one symbolic time serves for all its readings.
local function reading(clock)
  state.readings = state.readings or {}
  state.readings[clock] = state.readings[clock] or host[clock]()
  return state.readings[clock]
end

function env.now() return reading('wall_clock') end

function env.stopwatch()
  local start = reading('monotonic_clock')
  return function() return reading('monotonic_clock') - start end
end

function runtime.draw(low, high)
  if high + 0.0 - low < MOST_DRAWS and high - low < MOST_DRAWS then return host.ask('random', low, high) end
  return host.draw(low, high, reading('monotonic_clock'))
end

local function duration(ms)
  if is_open(ms) and not is_length(ms) then return host.duration(ms) end
  return exact(ms)
end

local sleep = env.sleep
function env.sleep(open_ms)
  local ms, to, from = duration(open_ms)
  if not to then return sleep(ms) end
  runtime.wait('sleep', ms, state.current.mutexes > 0, to, from)
end

local time_limit = runtime.time_limit
function runtime.time_limit(open_ms)
  local ms, _, _, symbols = duration(open_ms)
  if not symbols then return time_limit(ms) end
  return tostring(ms), symbols
end
