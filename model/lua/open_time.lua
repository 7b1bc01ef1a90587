-- Clocks for an exhaustive search, which keeps times open. It is loaded only there.
--
-- A reading is then no number but an open one: stamp `plus`, less stamp `minus`, and an offset. Sums and
-- comparisons work on that form, and a comparison asks the world, which tries both answers. Anything else
-- needs the exact value: the world tries each if there are few, and otherwise the search gives up.
local runtime = ...
local host, env, state = runtime.host, runtime.env, runtime.state
local ask, stamp_text, atom_of = host.ask, host.time_text, host.atom_of
local ceil, floor, math_type, tointeger = math.ceil, math.floor, math.type, math.tointeger
local gmatch, match, move, pack, unpack = string.gmatch, string.match, table.move, table.pack, table.unpack

local FAR = 1 << 50
local MOST_DRAWS = 8

local Open = { __metatable = false }
runtime.Open = Open
local is_open = host.is_open

local function open(plus, minus, offset)
  if plus == minus then return offset end
  return setmetatable({ plus = plus, minus = minus, offset = offset }, Open)
end

local function parts(value)
  if is_open(value) then return value.plus, value.minus, value.offset end
  return nil, nil, value
end

local function exact(value)
  if not is_open(value) then return value end
  if not (value.plus and value.minus) then host.unrepresentable('time', 'needs the exact reading of a wall clock') end
  return ask('distance', atom_of(value.plus), atom_of(value.minus)) + value.offset
end
runtime.exact = exact

local function from_text(value)
  if type(value) ~= 'string' or not host.has_open_time(value) or not tonumber(value) then return value end
  local stamp, fraction = match(value, '^%s*(%d+)(%.?0*)%s*$')
  if not stamp or #stamp ~= #stamp_text(0) then
    host.unrepresentable('time', 'makes a number of part of a stored time')
  end
  return open(stamp, nil, fraction == '' and 0 or 0.0)
end

local function as_number(value)
  value = from_text(value)
  if is_open(value) then return value end
  return tonumber(value) or runtime.blame('attempt to do arithmetic on a ' .. type(value) .. ' value')
end

local function negate(value)
  local plus, minus, offset = parts(as_number(value))
  return open(minus, plus, -offset)
end

local function add(left, right)
  left, right = as_number(left), as_number(right)
  local plus, minus, offset = parts(left)
  local other_plus, other_minus, other_offset = parts(right)
  if plus == other_minus then plus, other_minus = nil, nil end
  if minus == other_plus then minus, other_plus = nil, nil end
  if (plus and other_plus) or (minus and other_minus) then
    if other_plus and other_minus then return add(left, exact(right)) end
    return add(exact(left), right)
  end
  return open(plus or other_plus, minus or other_minus, offset + other_offset)
end

local function subtract(left, right) return add(left, negate(right)) end

-- Whether left - right is below zero, or at most zero.
local function below(left, right, or_equal)
  for _, side in ipairs({ left or false, right or false }) do
    if not is_open(side) and type(side) ~= 'number' then
      runtime.blame('attempt to compare number with ' .. type(side))
    end
  end
  local plus, minus, offset = parts(subtract(left, right))
  if plus and minus then
    if offset ~= offset or offset > FAR or offset < -FAR then return offset < 0 end
    return ask('at_most', atom_of(plus), atom_of(minus), or_equal and floor(-offset) or ceil(-offset) - 1) == 1
  end
  if not (plus or minus) then return offset < 0 or (or_equal and offset == 0) end
  -- A wall clock against a plain number, such as the 0 that stands for "no deadline".
  local number = plus and -offset or offset
  if number > FAR then return plus ~= nil end
  if number < host.scenario.wall_start // 2 then return plus == nil end
  host.unrepresentable('time', 'compares a wall clock with a fixed date')
end

function runtime.equal(left, right) return below(left, right, true) and below(right, left, true) end

local function to_text(value)
  if not is_open(value) then return value end
  if value.minus or not tointeger(value.offset) then return tostring(exact(value)) end
  local text = stamp_text(ask('time_text', atom_of(value.plus), 0, tointeger(value.offset)))
  return math_type(value.offset) == 'float' and text .. '.0' or text
end

local function with_offset(value, round) return open(value.plus, value.minus, round(value.offset)) end
local function whole_text(value)
  if not is_open(value) then return value end
  if value.minus or not tointeger(value.offset) then return exact(value) end
  return to_text(with_offset(value, tointeger))
end
runtime.to_word = whole_text

Open.__add, Open.__sub, Open.__unm, Open.__eq = add, subtract, negate, function(left, right)
  return is_open(left) and is_open(right) and runtime.equal(left, right)
end
function Open.__lt(left, right) return below(left, right, false) end
function Open.__le(left, right) return below(left, right, true) end
function Open.__concat(left, right) return to_text(left) .. to_text(right) end

local text_meta = runtime.text_meta
for event, operate in next, {
  __mul = function(a, b) return a * b end, __div = function(a, b) return a / b end,
  __idiv = function(a, b) return a // b end, __mod = function(a, b) return a % b end,
  __pow = function(a, b) return a ^ b end, __band = function(a, b) return a & b end,
  __bor = function(a, b) return a | b end, __bxor = function(a, b) return a ~ b end,
  __shl = function(a, b) return a << b end, __shr = function(a, b) return a >> b end,
  __bnot = function(a) return ~a end,
} do
  Open[event] = function(left, right) return operate(exact(as_number(left)), exact(as_number(right))) end
end

-- Lua does arithmetic on strings that spell numbers.
for event, native in next, text_meta do
  if Open[event] and type(native) == 'function' then
    text_meta[event] = function(left, right)
      left, right = from_text(left), from_text(right)
      if is_open(left) or is_open(right) then return Open[event](left, right) end
      return native(left, right)
    end
  end
end

-- The clocks. No time passes while a process runs, so one stamp serves for all its readings.

local function stamp(kind)
  state.stamps = state.stamps or {}
  state.stamps[kind] = state.stamps[kind] or stamp_text(ask(kind))
  return state.stamps[kind]
end

function env.now() return open(stamp('wall_stamp'), nil, 0) end

function env.stopwatch()
  local start = stamp('monotonic_stamp')
  return function() return open(stamp('monotonic_stamp'), start, 0) end
end

function runtime.draw(low, high)
  if high + 0.0 - low < MOST_DRAWS then return ask('random', low, high) end
  if low < -FAR or high > FAR then host.unrepresentable('time', 'draws from a vast range of random numbers') end
  return open(stamp_text(ask('random_stamp', low, high)), stamp('monotonic_stamp'), 0)
end

local sleep = env.sleep
function env.sleep(ms)
  if not (is_open(ms) and ms.plus and ms.minus) then return sleep(exact(ms)) end
  if below(ms, 0, true) then return sleep(0) end
  runtime.wait('sleep', ceil(ms.offset), state.current.mutexes > 0, atom_of(ms.plus), atom_of(ms.minus))
end

local patience = runtime.patience
function runtime.patience(ms)
  if not (is_open(ms) and ms.plus and ms.minus) then return patience(exact(ms)) end
  if below(ms, 0, true) then return patience(0) end
  return tostring(ceil(ms.offset)), ms.plus .. ms.minus
end

-- A server's reply, such as that to PTTL.
local sub = string.sub
function runtime.open_span(stamps) return open(sub(stamps, 1, #stamps // 2), sub(stamps, #stamps // 2 + 1), 0) end

function env.log() end
env.print = env.log

-- The library. What is not named here gets exact numbers.

local function converting(convert, native)
  return function(...)
    local values = pack(...)
    for place = 1, values.n do values[place] = convert(values[place]) end
    return native(unpack(values, 1, values.n))
  end
end

local function exact_number(value) return exact(from_text(value)) end

for name, native in next, math do
  if type(native) == 'function' then math[name] = converting(exact_number, native) end
end
for _, name in ipairs({ 'char', 'pack', 'rep' }) do string[name] = converting(exact, string[name]) end
for _, name in ipairs({ 'stock', 'sell' }) do env.db[name] = converting(exact_number, env.db[name]) end
env.random, env.rawequal = converting(exact_number, env.random), converting(exact, rawequal)
env.rawget, env.rawset = converting(exact, rawget), converting(exact, rawset)

local function rounding(round)
  return function(value)
    value = from_text(value)
    if not is_open(value) then return round(value) end
    return round(value.offset) and with_offset(value, round)
  end
end
math.floor, math.ceil, math.tointeger = rounding(floor), rounding(ceil), rounding(tointeger)

local function extreme(native, beats)
  return function(...)
    local values, best = pack(...), ...
    if values.n < 2 and not is_open(best) then return native(...) end
    for place = 2, values.n do
      if beats(values[place], best) then best = values[place] end
    end
    return best
  end
end
math.min = extreme(math.min, function(a, b) return as_number(a) < as_number(b) end)
math.max = extreme(math.max, function(a, b) return as_number(a) > as_number(b) end)

function math.abs(value)
  value = as_number(value)
  return value < 0 and -value or value + 0
end
function math.type(value) return math_type(is_open(value) and value.offset or value) end
function env.type(...) return is_open((...)) and 'number' or type(...) end

function env.tonumber(...)
  local value, base = ...
  value = from_text(value)
  if is_open(value) then return (base or 10) == 10 and value or exact(value) end
  return tonumber(...)
end

local text_of = runtime.text_of
function env.tostring(value) return text_of(to_text(value)) end
runtime.text_of = env.tostring

local concat, format = table.concat, string.format
function table.concat(list, separator, first, last)
  local texts = {}
  for place = first or 1, last or #list do texts[place] = to_text(list[place]) end
  return concat(texts, separator, first, last or #list)
end

function string.format(template, ...)
  local values, place = pack(...), 0
  for conversion in gmatch(template, '%%[^%a%%]*[%a%%]') do
    place = place + (conversion == '%%' and 0 or 1)
    local value = values[place]
    if conversion == '%s' then
      values[place] = to_text(value)
    elseif conversion == '%d' or conversion == '%.0f' then
      values[place] = whole_text(value)
    elseif conversion ~= '%%' then
      if type(value) == 'string' then runtime.inspect(value) end
      values[place] = exact(value)
    end
  end
  return format(template, unpack(values, 1, values.n))
end

-- Atoms may be renamed only if the design does not look inside them. A string function passes if it treats
-- an atom and a disguised one alike.

function runtime.inspect(text)
  if host.has_open_time(text) then host.unrepresentable('time', 'looks at the digits of a stored time') end
  if host.has_atom(text) then host.unrepresentable('tokens', 'looks inside a token') end
end

local function listing(matcher)
  return function(...)
    local all, step = {}, matcher(...)
    repeat
      local captures = pack(step())
      move(captures, 1, captures.n, #all + 1, all)
    until captures[1] == nil
    return unpack(all)
  end
end

local function check_indifferent(native, ...)
  local plain, disguised = pack(...), pack(...)
  local text = ''
  for place = 1, plain.n do
    local value = plain[place]
    if type(value) == 'string' then text, disguised[place] = text .. ' ' .. value, host.disguise(value) end
    if type(value) == 'function' or type(value) == 'table' then return runtime.inspect(text) end
  end
  if not host.has_atom(text) then return end
  plain, disguised = pack(pcall(native, ...)), pack(pcall(native, unpack(disguised, 1, disguised.n)))
  for place = 1, plain.n + disguised.n do
    local value = plain[place]
    if (type(value) == 'string' and host.disguise(value) or value) ~= disguised[place] then runtime.inspect(text) end
  end
end

for _, name in ipairs({ 'byte', 'find', 'gmatch', 'gsub', 'lower', 'match', 'reverse', 'sub', 'unpack', 'upper' }) do
  local native = string[name]
  local probe = name == 'gmatch' and listing(native) or native
  string[name] = converting(exact, function(...)
    check_indifferent(probe, ...)
    return native(...)
  end)
end
for _, name in ipairs({ 'codepoint', 'codes' }) do
  local native = utf8[name]
  utf8[name] = function(text, ...)
    runtime.inspect(text)
    return native(text, ...)
  end
end
