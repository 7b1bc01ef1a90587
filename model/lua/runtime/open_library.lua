-- The list of the functions that are exact on open numbers, and on texts with symbols.
--
-- Every other function that a design can reach is given real values, or is not called: the search then begins again
-- with real tokens, or gives up. No pcall can catch that.
local runtime = ...
local host, env = runtime.host, runtime.env
local is_open, is_plain, made = host.is_open, host.is_plain, host.made
local exact, plain, text = runtime.exact, runtime.plain, runtime.text_rules
local from_text, rounded = runtime.numbers.from_text, runtime.numbers.rounded
local pack, unpack = table.pack, table.unpack

-- A rule is given the function and its arguments.

local function unlisted(native, ...) return native(plain(...)) end
local function unlisted_maker_of_text(native, ...) return made(native(plain(...))) end

-- It copies its arguments, or tests texts for equality. Up to `count` of the first must be exact if they are numbers.
local function copies_after(count)
  return function(native, ...)
    if is_plain(...) then return native(...) end
    local values = pack(...)
    for place = 1, count do values[place] = exact(values[place]) end
    return native(unpack(values, 1, values.n))
  end
end

local function rounds(native, ...)
  local value = from_text((...))
  if is_open(value) then return rounded(value, native) end
  return native(...)
end

local function extreme(beats)
  return function(native, ...)
    if is_plain(...) then return native(...) end
    local values, best = pack(...), ...
    for place = 2, values.n do
      if beats(values[place], best) then best = values[place] end
    end
    return best
  end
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
  if base == nil and native(...) == nil or base and native(value, 10) == nil then return nil end
  local number = from_text(value)
  return is_open(number) and number or native(value, base and 10)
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
  [math.type] = function(native, ...) return is_open((...)) and native((...).offset) or native(...) end,
  [math.floor] = rounds, [math.ceil] = rounds, [math.tointeger] = rounds, [math.abs] = absolute,
  [math.min] = extreme(function(a, b) return a < b end), [math.max] = extreme(function(a, b) return b < a end),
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
