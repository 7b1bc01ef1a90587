-- Clocks, chance and waiting in an exhaustive search, where they give and take open numbers.
local runtime = ...
local host, env, state = runtime.host, runtime.env, runtime.state
local ask, time_text, symbol_of, is_open = host.ask, host.time_text, host.symbol_of, host.is_open
local exact, open, rounded, LONG = runtime.exact, runtime.numbers.open, runtime.numbers.rounded, runtime.numbers.LONG
local ceil, sub = math.ceil, string.sub

local MOST_DRAWS = 8

-- No time passes while a process runs, so one symbolic time serves for all its readings.
local function symbolic_time(kind)
  state.symbolic_times = state.symbolic_times or {}
  state.symbolic_times[kind] = state.symbolic_times[kind] or time_text(ask(kind))
  return state.symbolic_times[kind]
end

function env.now()
  if not host.names_wall_clock() then host.unrepresentable('time', 'exact-clock') end
  return open(symbolic_time('wall_symbol'), nil, 0)
end

function env.stopwatch()
  local start = symbolic_time('monotonic_symbol')
  return function() return open(symbolic_time('monotonic_symbol'), start, 0) end
end

function runtime.draw(low, high)
  if high + 0.0 - low < MOST_DRAWS and high - low < MOST_DRAWS then return ask('random', low, high) end
  if low < -LONG or high > LONG then host.unrepresentable('time', 'vast-range') end
  return open(time_text(ask('random_symbol', low, high)), symbolic_time('monotonic_symbol'), 0)
end

-- A server's reply, such as that to PTTL.
function runtime.open_span(times) return open(sub(times, 1, #times // 2), sub(times, #times // 2 + 1), 0) end

-- A time to wait: an open span of whole milliseconds that is above zero, or else an exact value.
local function duration(ms)
  if is_open(ms) then ms = rounded(ms, ceil) end
  if not (is_open(ms) and ms.plus and ms.minus and ms.offset <= LONG) then return exact(ms) end
  return ms <= 0 and 0 or ms
end

local sleep = env.sleep
function env.sleep(ms)
  ms = duration(ms)
  if not is_open(ms) then return sleep(ms) end
  runtime.wait('sleep', ms.offset, state.current.mutexes > 0, symbol_of(ms.plus), symbol_of(ms.minus))
end

local time_limit = runtime.time_limit
function runtime.time_limit(ms)
  ms = duration(ms)
  if not is_open(ms) then return time_limit(ms) end
  return tostring(ms.offset), ms.plus .. ms.minus
end
