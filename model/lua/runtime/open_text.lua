-- The functions on texts that are exact where a text has symbols, or an argument is an open number.
--
-- Each rule is given the library's own function and the arguments. It either finds that the real values would give
-- the same result, or asks for them with `plain`. text_guards.hpp says what must stay true of every text.
local runtime = ...
local host = runtime.host
local is_open, is_plain, made, tokens_before = host.is_open, host.is_plain, host.made, host.tokens_before
local exact, to_text, open_length = runtime.exact, runtime.to_text, runtime.open_length
local from_text, spelt = runtime.numbers.from_text, runtime.numbers.spelt
local concat, pack, unpack = table.concat, table.pack, table.unpack
local find, gmatch, match, sub, tointeger = string.find, string.gmatch, string.match, string.sub, math.tointeger

-- The values, as those of a real run. Where they cannot be had, the search begins again or gives up.
local function plain(...)
  if is_plain(...) then return ... end
  local values = pack(...)
  for place = 1, values.n do values[place] = exact(values[place]) end
  host.inspect(unpack(values, 1, values.n))
  return unpack(values, 1, values.n)
end
runtime.plain = plain
local require_blind, require_blind_search = runtime.require_blind, runtime.require_blind_search

local rules = {}
runtime.text_rules = rules

local function whole(value) return tointeger(tonumber(value)) end

-- Making texts

local text_of = runtime.text_of
function rules.tostring(_, value)
  if type(value) == 'number' then return made(tostring(value)) end
  local meta = getmetatable(value)
  local method = type(meta) == 'table' and rawget(meta, '__tostring')
  if not method then return text_of(to_text(value)) end
  return tostring(setmetatable({}, { __tostring = function() return to_text((method(value))) end }))
end
function runtime.text_of(value) return rules.tostring(nil, value) end

-- A number's digits, which a server is sent.
function runtime.to_word(value)
  value = spelt(value, 'word')
  if type(value) == 'number' then made(tostring(tointeger(value) or value)) end
  return value
end

function rules.concat(native, list, separator, first, last)
  list, first, last = plain(list, first, last)
  local from, to = whole(first == nil and 1 or first), whole(last == nil and type(list) == 'table' and #list or last)
  if type(list) ~= 'table' or not (from and to) then return native(list, to_text(separator), first, last) end
  local parts, sources = {}, {}
  separator = to_text(separator)
  for place = from, to do
    local part = to_text(list[place])
    parts[place] = part
    if type(part) ~= 'string' and type(part) ~= 'number' then break end
    sources[#sources + 1] = type(part) == 'string' and part or ''
    if place < to and type(separator) == 'string' then sources[#sources + 1] = separator end
  end
  return host.joined(native(parts, separator, from, to), concat(sources, ' '))
end

-- How many digits after the point a plain conversion of a number gives.
local function decimals_of(conversion)
  if conversion == '%d' or conversion == '%i' then return 0 end
  return conversion == '%f' and 6 or tonumber(match(conversion, '^%%%.(%d)f$'))
end

-- An open number becomes a text, and its conversion '%s'.
local function convert(conversion, value)
  if conversion == '%s' then return conversion, type(value) == 'table' and runtime.text_of(value) or value end
  local decimals = decimals_of(conversion)
  local number = decimals and from_text(value)
  if not is_open(number) then
    return conversion, plain(type(value) == 'table' and find(conversion, 's$') and runtime.text_of(value) or value)
  end
  number = spelt(number, 'fixed', decimals)
  return type(number) == 'string' and '%s' or conversion, number
end

function rules.format(native, template, ...)
  template = to_text(template)
  if type(template) ~= 'string' then return made(native(template, ...)) end
  local values, place, sources, pieces, from = pack(...), 0, { template }, {}, 1
  for at, conversion, after in gmatch(template, '()(%%[^%a%%]*[%a%%])()') do
    plain(conversion)
    tokens_before(template, after - 1)
    local converted = conversion
    if conversion ~= '%%' then
      place = place + 1
      converted, values[place] = convert(conversion, values[place])
      if type(values[place]) == 'string' then sources[#sources + 1] = values[place] end
    end
    pieces[#pieces + 1], pieces[#pieces + 2], from = sub(template, from, at - 1), converted, after
  end
  pieces[#pieces + 1] = sub(template, from)
  return host.joined(native(concat(pieces), unpack(values, 1, values.n)), concat(sources, ' '))
end

-- Taking texts apart

-- An index, if it names the same place between symbols in the real text. `before` is 1 for the index of the character
-- after that place, and 0 for that of the one before it.
local function index_in(text, index, before)
  if is_open(index) and index.tokens and index.offset > 0 then
    if tokens_before(text, index.offset - before) == index.tokens then return index.offset end
  end
  index = plain(index)
  local number = whole(index)
  if not number then return index end
  local size = number > 0 and number - before or number < 0 and #text + number + 1 - before or 0
  if tokens_before(text, size) ~= (number < 0 and tokens_before(text, #text) or '') then plain(text) end
  return index
end

local function for_texts(rule)
  return function(native, text, ...)
    text = to_text(text)
    if type(text) ~= 'string' then return made(native(plain(text, ...))) end
    return rule(native, text, ...)
  end
end

rules.len = for_texts(function(native, text) return open_length(native(text), tokens_before(text, #text)) end)

rules.sub = for_texts(function(native, text, first, last)
  return native(text, index_in(text, first, 1), index_in(text, last, 0))
end)

local function with_open_places(text, first, last, ...)
  if not first then return nil end
  return open_length(first, tokens_before(text, first - 1)), open_length(last, tokens_before(text, last)), ...
end

rules.find = for_texts(function(native, text, pattern, start, literally)
  pattern, start = to_text(pattern), index_in(text, start, 1)
  if literally then require_blind_search(text, pattern) else require_blind(text, pattern, start) end
  return with_open_places(text, native(text, pattern, start, literally))
end)

rules.match = for_texts(function(native, text, pattern, start)
  pattern, start = to_text(pattern), index_in(text, start, 1)
  require_blind(text, pattern, start)
  return native(text, pattern, start)
end)

rules.gmatch = for_texts(function(native, text, pattern, start)
  pattern, start = to_text(pattern), index_in(text, start, 1)
  -- Here a caret is no anchor.
  if type(pattern) == 'string' and sub(pattern, 1, 1) == '^' then plain(text) end
  require_blind(text, pattern, start, true)
  return native(text, pattern, start)
end)

rules.gsub = for_texts(function(native, text, pattern, replacement, most)
  pattern, replacement, most = plain(pattern, replacement, most)
  require_blind(text, pattern, 1, true)
  local kind, given = type(replacement), replacement
  if kind == 'function' then replacement = function(...) return plain((given(...))) end end
  if kind == 'table' then replacement = function(key) return plain(given[key]) end end
  local result, count = native(text, pattern, replacement, most)
  return host.joined(result, text), count
end)
