-- Lua's operators on the numbers that an exhaustive search keeps open. The files named open_* are loaded only there.
--
-- The host does the arithmetic (model/open/). Where it gives nothing, the operands are made exact: the world tries
-- each value if there are few, and otherwise the search gives up.
--
-- A place in a text is open too, if `tokens` come before it: it is `offset`, or more where real tokens are longer.
local runtime = ...
local host = runtime.host
local is_open, math_type, tointeger = host.is_open, math.type, math.tointeger

local Open = { __metatable = false }
runtime.Open = Open

function runtime.open_length(offset, tokens)
  return tokens == '' and offset or setmetatable({ offset = offset, tokens = tokens }, Open)
end

local function is_length(value) return is_open(value) and value.tokens ~= nil end

local function exact(value)
  if is_length(value) then host.need_real_tokens() end
  return is_open(value) and host.exact(value) or value
end

-- The open number that a text spells, or else the value as it is.
local function from_text(value) return type(value) == 'string' and host.number_in(value) or value end

-- The text of an open number, in one of the host's notations. Any other value, and an exact one, stays as it is.
local function spelt(value, ...)
  return is_open(value) and not is_length(value) and host.spell(value, ...) or exact(value)
end

-- What tostring gives for an open number, or else the value as it is.
local function to_text(value)
  if not is_open(value) then return value end
  value = spelt(value, 'tostring')
  return type(value) == 'string' and value or host.made(tostring(value))
end

-- As in a back-off, where the number of places is a count.
local function shifted_left(bits, places)
  local shifts_exactly = not is_open(bits) and math_type(bits) == 'integer' and host.is_within(bits, 0, 1 << 20)
  if shifts_exactly and not is_length(places) and host.is_within(places, 0, 32) then
    local product = bits * 2.0 ^ places
    return is_open(product) and host.calculate('floor', product) or tointeger(product)
  end
end

local function is_small(value) return math_type(value) == 'integer' and value > -1 << 32 and value < 1 << 32 end

local function calculate_with_length(name, left, right)
  if name == 'add' and is_small(left) then left, right = right, left end
  if (name == 'add' or name == 'sub') and is_small(right) then
    return runtime.open_length(left.offset + (name == 'add' and right or -right), left.tokens)
  end
  return (name == 'floor' or name == 'ceil') and left or nil
end

-- `operate` is what the operation of that name does with plain numbers.
local function calculate(name, operate, left, right)
  local result
  if is_length(left) or is_length(right) then
    result = calculate_with_length(name, left, right)
  elseif name and (is_open(left) or is_open(right)) then
    result = host.calculate(name, left, right)
  end
  return result or operate(exact(left), exact(right))
end

-- Whether left is below right, or at most right.
local function below(left, right, or_equal)
  if not (is_open(left) or is_open(right)) then return left < right or (or_equal and left == right) end
  if not (is_length(left) or is_length(right)) then return host.compare(or_equal and '<=' or '<', left, right) end
  if not is_open(right) and not below(left.offset, right, or_equal) then return false end
  if not is_open(left) and below(left, right.offset, or_equal) then return true end
  return below(exact(left), exact(right), or_equal)
end

local function equal(left, right)
  if is_length(left) or is_length(right) then return below(left, right, true) and below(right, left, true) end
  return host.compare('==', left, right)
end

-- The open number as a plain one, if it equals that one; or else as it is.
function runtime.if_equal(value, number)
  if not equal(value, number) then return value end
  return not is_length(value) and host.type_of(value) and tointeger(number) or number + 0.0
end

-- A number in a field becomes `unread` once the process waits. The search begins again if that is ever used.
function runtime.forget_later(fields, name, unread)
  local state = runtime.state
  state.forgettable = state.forgettable or {}
  state.forgettable[#state.forgettable + 1] = { fields, name, unread }
end

function runtime.forget()
  for _, field in ipairs(runtime.state.forgettable) do
    local value = rawget(field[1], field[2])
    if type(value) == 'number' or is_open(value) then rawset(field[1], field[2], field[3]) end
  end
  runtime.state.forgettable = nil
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

for name, operate in next, {
  add = function(a, b) return a + b end, sub = function(a, b) return a - b end, unm = function(a) return -a end,
  mul = function(a, b) return a * b end, div = function(a, b) return a / b end,
  idiv = function(a, b) return a // b end, mod = function(a, b) return a % b end,
  pow = function(a, b) return a ^ b end, band = function(a, b) return a & b end,
  bor = function(a, b) return a | b end, bxor = function(a, b) return a ~ b end,
  shl = function(a, b) return a << b end, shr = function(a, b) return a >> b end,
  bnot = function(a) return ~a end,
} do
  -- Lua does arithmetic on texts that spell numbers, and nothing with their bits.
  local on_texts = runtime.text_meta['__' .. name]
  Open['__' .. name] = function(left, right)
    local first, second = left, right
    if on_texts then first, second = from_operand(left), from_operand(right) end
    if not (is_number(first) and is_number(second)) then return on_other_types(operate, left, right) end
    return name == 'shl' and shifted_left(first, second)
      or calculate(on_texts and name, operate, first, name ~= 'unm' and second or nil)
  end
  runtime.text_meta['__' .. name] = on_texts and function(left, right)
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

function Open.__eq(left, right) return is_open(left) and is_open(right) and equal(left, right) end

runtime.exact, runtime.to_text = exact, to_text
runtime.numbers = {
  calculate = calculate, from_text = from_text, spelt = spelt, is_length = is_length, is_number = is_number,
}
