-- Numbers that an exhaustive search keeps open. The files named open_* are loaded only there.
--
-- An open number is the symbolic time `plus`, less the one called `minus`, and an offset. Sums and comparisons work
-- on that form, and a comparison asks the world, which tries both answers. Anything else needs the exact value: the
-- world tries each if there are few, and otherwise the search gives up.
--
-- A sum of floats is rounded by an amount that depends on the value. `slack` bounds that, where it may not be zero.
-- A place in a text is open too, if `tokens` come before it: it is `offset`, or more where real tokens are longer.
local runtime = ...
local host = runtime.host
local ask, time_text, symbol_of, is_open = host.ask, host.time_text, host.symbol_of, host.is_open
local abs, ceil, floor, huge = math.abs, math.ceil, math.floor, math.huge
local match, math_type, tointeger = string.match, math.type, math.tointeger

-- No wall clock and no offset is beyond FAR, so sums of multiples of GRAIN are never rounded.
local FAR, GRAIN = 1 << 43, 1 / 256
-- Two years. A reading that is moved by no more still has thirteen digits, and a sleep is still allowed.
local LONG = 1 << 36

local Open = { __metatable = false }
runtime.Open = Open

local function open(plus, minus, offset, slack)
  if plus == minus and not slack then return offset end
  if plus == minus then plus, minus = nil, nil end
  return setmetatable({ plus = plus, minus = minus, offset = offset, slack = slack }, Open)
end

function runtime.open_length(offset, tokens)
  return tokens == '' and offset or setmetatable({ offset = offset, tokens = tokens }, Open)
end

local function parts(value)
  if is_open(value) then return value.plus, value.minus, value.offset, value.slack end
  return nil, nil, value, nil
end

local function exact(value)
  if not is_open(value) then return value end
  if value.tokens then host.unrepresentable('tokens', 'length') end
  if value.slack then host.unrepresentable('time', 'rounding') end
  if not (value.plus and value.minus) then host.unrepresentable('time', 'exact-clock') end
  return ask('distance', symbol_of(value.plus), symbol_of(value.minus)) + value.offset
end

-- The open number that a text spells, or else the value as it is.
local function from_text(value)
  if type(value) ~= 'string' or not host.has_open_time(value) or not tonumber(value) then return value end
  local symbolic_time, fraction = match(value, '^%s*(%d+)(%.?0*)%s*$')
  if not symbolic_time or #symbolic_time ~= #time_text(0) then
    host.unrepresentable('time', 'part-of-time')
  end
  return open(symbolic_time, nil, fraction == '' and 0 or 0.0)
end

local function is_reading(value)
  return value.plus and not value.minus and not value.slack and tointeger(value.offset) and abs(value.offset) <= LONG
end

local function reading_text(value)
  return time_text(ask('time_text', symbol_of(value.plus), 0, floor(value.offset)))
end

-- What tostring gives for an open number, or else the value as it is.
local function to_text(value)
  if not is_open(value) then return value end
  if not is_reading(value) then return host.made(tostring(exact(value))) end
  return reading_text(value) .. (math_type(value.offset) == 'float' and '.0' or '')
end

-- The digits of a reading, or else the exact value.
local function to_digits(value) return is_open(value) and is_reading(value) and reading_text(value) or exact(value) end

-- Arithmetic

local function is_length(value) return is_open(value) and value.tokens ~= nil end
local function is_near(offset) return offset >= -FAR and offset <= FAR end

local function negate(value)
  local plus, minus, offset, slack = parts(value)
  if is_length(value) then return -exact(value) end
  return open(minus, plus, -offset, slack)
end

-- The symbolic times of a sum, after `true`; or nothing, if it would have two of a sign.
local function joined(left, right)
  local plus, minus = parts(left)
  local other_plus, other_minus = parts(right)
  if plus == other_minus then plus, other_minus = nil, nil end
  if minus == other_plus then minus, other_plus = nil, nil end
  if (plus and other_plus) or (minus and other_minus) then return end
  return true, plus or other_plus, minus or other_minus
end

-- Makes one of two open numbers exact: a span if there is one, since a reading cannot be.
local function one_exact(left, right)
  if right.plus and right.minus then return left, exact(right) end
  return exact(left), right
end

local function add(left, right)
  if not is_open(left) then left, right = right, left end
  if not is_open(left) then return left + right end
  local _, _, amount, slack = parts(right)
  if amount ~= amount or abs(amount) == huge then return amount end
  local offset = left.offset + amount
  if left.tokens and not is_open(right) and math_type(amount) == 'integer' and is_near(offset) then
    return runtime.open_length(offset, left.tokens)
  end
  if left.tokens or is_length(right) or not is_near(offset) then return exact(left) + exact(right) end
  local fits, plus, minus = joined(left, right)
  if not fits then return add(one_exact(left, right)) end
  if slack or left.slack or amount % GRAIN ~= 0 then slack = (slack or 0) + (left.slack or 0) + GRAIN end
  return open(plus, minus, offset, slack)
end

-- Only whole milliseconds are open, so a rounding error matters only close to one.
local function require_clear_of_whole(offset, slack)
  if slack and (offset % 1 <= slack or offset % 1 >= 1 - slack) then
    host.unrepresentable('time', 'rounding')
  end
end

-- A number that compares with every multiple of GRAIN up to FAR as this one does, and is subtracted exactly.
local function coarse(number)
  if is_open(number) then return number end
  if number > 4 * FAR or number < -4 * FAR then return number > 0 and 4 * FAR or -4 * FAR end
  return number % GRAIN == 0 and number or floor(number / GRAIN) * GRAIN + GRAIN / 2
end

-- Whether left is below right, or at most right.
local function below(left, right, or_equal)
  if not (is_open(left) or is_open(right)) then return left < right or (or_equal and left == right) end
  if (not is_open(left) and left ~= left) or (not is_open(right) and right ~= right) then return false end
  if is_length(left) and not is_open(right) and not below(left.offset, right, or_equal) then return false end
  if is_length(right) and not is_open(left) and below(left, right.offset, or_equal) then return true end
  if is_length(left) or is_length(right) then return below(exact(left), exact(right), or_equal) end
  local subtrahend = negate(coarse(right))
  local fits, plus, minus = joined(left, subtrahend)
  if not fits then
    left, right = one_exact(left, right)
    return below(left, right, or_equal)
  end
  local _, _, offset, slack = parts(coarse(left))
  local _, _, amount, other_slack = parts(subtrahend)
  offset, slack = offset + amount, (slack or other_slack) and (slack or 0) + (other_slack or 0) + GRAIN
  if (plus == nil) ~= (minus == nil) then
    -- A wall clock against a plain number, such as the 0 that stands for "no deadline".
    local number = plus and -offset or offset
    if number > FAR then return plus ~= nil end
    if number < host.scenario.wall_start // 2 then return plus == nil end
    host.unrepresentable('time', 'fixed-date')
  end
  if plus == minus or not is_near(offset) then
    if slack and abs(offset) <= slack then require_clear_of_whole(offset, slack) end
    return offset < 0 or (or_equal and offset == 0)
  end
  require_clear_of_whole(offset, slack)
  return ask('at_most', symbol_of(plus), symbol_of(minus),
    or_equal and floor(-offset) or ceil(-offset) - 1) == 1
end

function runtime.equal(left, right) return below(left, right, true) and below(right, left, true) end

-- `round` is math.floor, math.ceil or math.tointeger.
local function rounded(value, round)
  if not is_open(value) then return round(value) end
  if value.tokens then return value end
  require_clear_of_whole(value.offset, value.slack)
  local offset = round(value.offset)
  return offset and open(value.plus, value.minus, offset)
end

-- Lua's operators. Those that have no metamethod, and `..`, are in hook.cpp.

local function is_number(value) return is_open(value) or type(value) == 'number' end

-- What Lua does where an operand is no number. A metamethod of the design's gets exact values. With none there is
-- an error, whatever the other operand's value is.
local function on_other_types(operate, left, right)
  for _, side in next, { left, right } do
    if type(side) == 'table' and not is_open(side) and getmetatable(side) ~= nil then
      return operate(exact(left), exact(right))
    end
  end
  return operate(is_open(left) and 1 or left, is_open(right) and 1 or right)
end

local function from_operand(value)
  value = from_text(value)
  return type(value) == 'string' and tonumber(value) or value
end

local EXACT_ARITHMETIC = { __add = add, __sub = function(a, b) return add(a, negate(b)) end, __unm = negate }

for event, operate in next, {
  __add = function(a, b) return a + b end, __sub = function(a, b) return a - b end, __unm = function(a) return -a end,
  __mul = function(a, b) return a * b end, __div = function(a, b) return a / b end,
  __idiv = function(a, b) return a // b end, __mod = function(a, b) return a % b end,
  __pow = function(a, b) return a ^ b end, __band = function(a, b) return a & b end,
  __bor = function(a, b) return a | b end, __bxor = function(a, b) return a ~ b end,
  __shl = function(a, b) return a << b end, __shr = function(a, b) return a >> b end,
  __bnot = function(a) return ~a end,
} do
  local symbolic, on_texts = EXACT_ARITHMETIC[event], runtime.text_meta[event]
  Open[event] = function(left, right)
    local first, second = left, right
    if on_texts then first, second = from_operand(left), from_operand(right) end
    if not (is_number(first) and is_number(second)) then return on_other_types(operate, left, right) end
    if symbolic then return symbolic(first, second) end
    return operate(exact(first), exact(second))
  end
  -- Lua does arithmetic on texts that spell numbers.
  runtime.text_meta[event] = on_texts and function(left, right)
    local first, second = from_operand(left), from_operand(right)
    if is_number(first) and is_number(second) then return operate(first, second) end
    return on_texts(left, right)
  end
end

for event, operate in next, { __lt = function(a, b) return a < b end, __le = function(a, b) return a <= b end } do
  Open[event] = function(left, right)
    if is_number(left) and is_number(right) then return below(left, right, event == '__le') end
    return on_other_types(operate, left, right)
  end
end

function Open.__eq(left, right) return is_open(left) and is_open(right) and runtime.equal(left, right) end

runtime.exact, runtime.to_text = exact, to_text
runtime.numbers = { LONG = LONG, open = open, rounded = rounded, from_text = from_text, to_digits = to_digits }
