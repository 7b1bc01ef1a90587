-- The list of the functions that are exact on open numbers, and on texts with symbols.
--
-- Every other function that a design can reach is given real values, or is not called: the search then begins again
-- with real tokens, or gives up. No pcall can catch that.
local runtime = ...
local host, env = runtime.host, runtime.env
local is_open, is_plain, made = host.is_open, host.is_plain, host.made
local exact, plain, text = runtime.exact, runtime.plain, runtime.text_rules
local from_text, calculate = runtime.numbers.from_text, runtime.numbers.calculate
local is_length, is_number = runtime.numbers.is_length, runtime.numbers.is_number
local floor, pack, tointeger, unpack = math.floor, table.pack, math.tointeger, table.unpack

-- A rule is given the function and its arguments.

local function unlisted(native, ...) return native(plain(...)) end
local function unlisted_maker_of_text(native, ...) return made(native(plain(...))) end

-- It copies its arguments, or tests texts for equality. Up to `count` of the first must be exact if they are numbers.
local function copies_after(count)
  return function(native, ...)
    if is_plain(...) then return native(...) end
    local values = pack(...)
    for place = 1, count do values[place] = host.comparable(exact(values[place])) end
    return native(unpack(values, 1, values.n))
  end
end

local function rounds(name)
  return function(native, ...)
    local value = from_text((...))
    if not is_open(value) then return native(...) end
    return calculate(name, native, value)
  end
end

local function is_whole(value)
  if is_open(value) then return is_length(value) or select(2, host.type_of(value)) end
  return type(value) == 'number' and tointeger(value) ~= nil
end

local function to_integer(native, ...)
  local value = from_text((...))
  if not is_open(value) then return native(...) end
  return is_whole(value) and calculate('floor', floor, value) or native(exact(value))
end

local function type_of_number(native, ...)
  if not is_open((...)) then return native(...) end
  return (is_length((...)) or host.type_of((...))) and 'integer' or 'float'
end

local function extreme(name, beats)
  local function of_two(best, other) return beats(other, best) and other or best end
  return function(native, ...)
    if is_plain(...) then return native(...) end
    local values, best = pack(...), ...
    for place = 2, values.n do
      local other = values[place]
      local are_numbers = is_number(best) and is_number(other) and not (is_length(best) or is_length(other))
      best = are_numbers and calculate(name, of_two, best, other) or of_two(best, other)
    end
    return best
  end
end

-- Where the ends of a draw are open, it is a fraction of the way from one to the other.
local fraction, max, min = math.random, math.max, math.min
local function draws(native, ...)
  local low, high = ...
  if high == nil then low, high = 1, low end
  if is_plain(...) or is_length(low) or is_length(high) or not (is_whole(low) and is_whole(high)) then
    return native(plain(...))
  end
  if host.is_within(high - low, -math.huge, -1) then return native(plain(...)) end
  local drawn = calculate('floor', floor, low + (high - low + 1) * fraction())
  return calculate('floor', floor, calculate('max', max, low, calculate('min', min, high, drawn)))
end

local function absolute(native, ...)
  local value = from_text((...))
  if not is_open(value) then return native(...) end
  if type((...)) == 'string' then value = value + 0.0 end
  return value < 0 and -value or value
end

-- Whether a text spells a decimal number does not depend on its digits, and a token never does.
local function to_number(native, ...)
  local value, base = ...
  if base ~= nil and (base ~= 10 or is_open(value)) then return native(plain(...)) end
  if is_open(value) then return value end
  local number = from_text(value)
  if not is_open(number) then return native(...) end
  return (base == nil or host.type_of(number)) and number or native(plain(...))
end

local function insert(native, list, ...)
  if select('#', ...) ~= 2 then return native(plain(list), ...) end
  return native(plain(list), plain((...)), (select(2, ...)))
end

-- A search tells no story, but a value's __tostring may change something.
local function log(_, ...)
  for _, value in next, pack(...) do
    if type(value) == 'table' and not is_open(value) then runtime.text_of(value) end
  end
end

local RULES = {
  [env.next] = copies_after(2), [env.rawequal] = copies_after(2), [env.rawget] = copies_after(2),
  [env.rawset] = copies_after(2), [table.insert] = insert, [env.log] = log,
  [env.select] = function(native, first, ...) return native(plain(first), ...) end,
  [env.type] = function(native, ...) return is_open((...)) and 'number' or native(...) end,
  [math.type] = type_of_number, [env.random] = draws, [math.random] = draws,
  [math.floor] = rounds('floor'), [math.ceil] = rounds('ceil'), [math.tointeger] = to_integer, [math.abs] = absolute,
  [math.min] = extreme('min', function(a, b) return a < b end),
  [math.max] = extreme('max', function(a, b) return b < a end),
  [env.tonumber] = to_number, [env.tostring] = text.tostring, [table.concat] = text.concat,
  [string.format] = text.format, [string.len] = text.len, [string.sub] = text.sub, [string.find] = text.find,
  [string.match] = text.match, [string.gmatch] = text.gmatch, [string.gsub] = text.gsub,
}

-- What takes the place of each function. These stay: they only pass values on, or know about open ones themselves.
local guarded = {}
local function keep(...)
  for _, native in ipairs({ ... }) do guarded[native] = native end
end
keep(env.assert, env.error, env.pcall, env.xpcall, table.pack, env.sleep, unpack(runtime.calls.blind))

local function guard_all(library, seen)
  seen[library] = true
  for name, native in next, library do
    if type(native) == 'table' and not seen[native] then guard_all(native, seen) end
    if type(native) == 'function' then
      local rule = RULES[native] or (library == string or library == utf8) and unlisted_maker_of_text or unlisted
      guarded[native] = guarded[native] or function(...) return rule(native, ...) end
      library[name] = guarded[native]
    end
  end
end
guard_all(env, {})
