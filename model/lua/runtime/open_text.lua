-- The functions on texts that are exact where a text has symbols, or an argument is an open number.
--
-- Each rule is given the library's own function and the arguments. It either finds that the real values would give
-- the same result, or asks for them with `plain`. stand_ins.hpp says what must stay true of every text.
local runtime = ...
local host = runtime.host
local is_open, is_plain, made, tokens_before = host.is_open, host.is_plain, host.made, host.tokens_before
local exact, to_text, open_length = runtime.exact, runtime.to_text, runtime.open_length
local from_text, to_digits = runtime.numbers.from_text, runtime.numbers.to_digits
local concat, pack, unpack = table.concat, table.pack, table.unpack
local find, gmatch, gsub, sub, tointeger = string.find, string.gmatch, string.gsub, string.sub, math.tointeger

-- The values, as those of a real run. Where they cannot be had, the search begins again or gives up.
local function plain(...)
  if is_plain(...) then return ... end
  local values = pack(...)
  for place = 1, values.n do values[place] = exact(values[place]) end
  host.inspect(unpack(values, 1, values.n))
  return unpack(values, 1, values.n)
end
runtime.plain = plain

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
  value = to_digits(value)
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

local WHOLE = { ['%d'] = true, ['%i'] = true, ['%.0f'] = true }

function rules.format(native, template, ...)
  template = to_text(template)
  if type(template) ~= 'string' then return made(native(template, ...)) end
  local values, place, sources = pack(...), 0, { template }
  for conversion, after in gmatch(template, '(%%[^%a%%]*[%a%%])()') do
    plain(conversion)
    tokens_before(template, after - 1)
    if conversion ~= '%%' then
      place = place + 1
      local value = values[place]
      if conversion == '%s' then
        value = type(value) == 'table' and runtime.text_of(value) or value
      elseif WHOLE[conversion] then
        value = to_digits(from_text(value))
      else
        value = plain(type(value) == 'table' and find(conversion, 's$') and runtime.text_of(value) or value)
      end
      values[place] = value
      if type(value) == 'string' then sources[#sources + 1] = value end
    end
  end
  return host.joined(native(template, unpack(values, 1, values.n)), concat(sources, ' '))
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

-- Sees that the pattern is blind to the spelling of symbols, and that neither a match nor a capture cuts one.
local function require_blind(text, pattern, start, every_match)
  plain(pattern)
  if is_plain(text) then return end
  local places = type(pattern) == 'string' and runtime.places_pattern(pattern, tokens_before(text, #text) ~= '')
  if not places then return plain(text) end
  repeat
    local found = pack(pcall(find, text, places, start))
    if not found[1] then return plain(text) end
    if not found[2] then return end
    found[3] = found[3] + 1
    for place = 2, found.n do tokens_before(text, found[place] - 1) end
    start = found[3] > found[2] and found[3] or found[3] + 1
  until not every_match
end

-- A whole token is found only where it is. Any other digit, or capital, might be part of a symbol.
local function require_blind_search(text, wanted)
  if type(wanted) ~= 'string' or host.has_open_time(wanted) then return plain(text, wanted) end
  local rest = tokens_before(wanted, #wanted) == '' and wanted or gsub(wanted, '%u%d%d%-uuid', '')
  if find(rest, tokens_before(text, #text) == '' and '%d' or '[%u%d]') then plain(text) end
end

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
