-- The list of a script's functions that are exact on open numbers, and on texts with symbols. It is Lua 5.1.
--
-- Every other function is given real values, or is not called: the search then begins again, or gives up.
local runtime = ...
local host = runtime.host
local calculate, from_text, is_below, is_open = host.calculate, host.from_text, host.is_below, host.is_open
local made, plain, to_text, tokens_before = host.made, host.plain, host.to_text, host.tokens_before
local concat, find, format, gmatch, match = table.concat, string.find, string.format, string.gmatch, string.match
local next, rawget, select, sub, tonumber, type, unpack = next, rawget, select, string.sub, tonumber, type, unpack
local gsub = string.gsub
runtime.plain = plain

local function as_number(value)
  value = from_text(value)
  return type(value) == 'string' and tonumber(value) or value
end

local function less(left, right)
  if type(left) == 'number' and type(right) == 'number' then return is_below(left, right) end
  if type(left) == 'string' and type(right) == 'string' then host.order(left, right) end
  return left < right
end

local function as_key(value) return is_open(value) and plain(value) or host.comparable(value) end

-- A rule is given the function and its arguments.

local function unlisted(native, ...) return made(native(plain(...))) end

local function on_open_number(operate)
  return function(native, ...)
    local number = from_text((...))
    if is_open(number) then return operate(number) end
    return native(...)
  end
end

local function extreme(name)
  return function(native, best, ...)
    best = as_number(best)
    for place = 1, select('#', ...) do
      local other = as_number((select(place, ...)))
      best = type(best) == 'number' and type(other) == 'number' and calculate(name, best, other) or native(best, other)
    end
    return is_open(best) and best or native(best)
  end
end

local function truncated(number) return calculate(is_below(number, 0) and 'ceil' or 'floor', number) end

-- Where a key stands in a table depends on how it is spelt.
local function in_order_of_keys(native, list, ...)
  for key in next, type(list) == 'table' and list or {} do plain(key) end
  return native(list, ...)
end

local function rule_of_format(native, template, ...)
  local values, count, place, sources, pieces, from = { ... }, select('#', ...), 0, {}, {}, 1
  if type(template) ~= 'string' then return unlisted(native, template, ...) end
  for at, conversion, after in gmatch(template, '()(%%[^%a%%]*[%a%%])()') do
    local converted = plain(conversion)
    tokens_before(template, after - 1)
    if conversion ~= '%%' then
      place = place + 1
      local truncates = conversion == '%d' or conversion == '%i'
      local decimals = truncates and 0 or conversion == '%f' and 6 or tonumber(match(conversion, '^%%%.(%d)f$'))
      local value = decimals and from_text(values[place]) or values[place]
      if decimals and is_open(value) then
        converted, value = '%s', to_text(truncates and truncated(value) or value, decimals)
      end
      values[place] = converted == '%s' and to_text(value) or plain(value)
      if type(values[place]) == 'string' then sources[#sources + 1] = values[place] end
    end
    pieces[#pieces + 1], pieces[#pieces + 2], from = sub(template, from, at - 1), converted, after
  end
  pieces[#pieces + 1], sources[#sources + 1] = sub(template, from), template
  return host.joined(native(concat(pieces), unpack(values, 1, count)), concat(sources, ' '))
end

local function rule_of_concat(native, list, separator, ...)
  if type(list) ~= 'table' or select('#', ...) > 0 then
    for _, part in next, type(list) == 'table' and list or {} do
      if is_open(part) then plain(to_text(part), part) else plain(part) end
    end
    return unlisted(native, list, separator, ...)
  end
  local parts, sources = {}, {}
  separator = to_text(separator)
  for place = 1, #list do
    parts[place] = to_text(rawget(list, place)) or false
    sources[place] = (type(parts[place]) == 'string' and parts[place] or '') .. ' ' .. (separator or '')
  end
  return host.joined(native(parts, separator), concat(sources, ' '))
end

-- A place in a text is the real one only if no token comes before it.
local function place_in(text, size)
  if tokens_before(text, size) ~= '' then plain(text) end
end

local function rule_of_sub(native, text, first, last)
  text, first, last = to_text(text), plain(first, last)
  if type(text) ~= 'string' or not tonumber(first) then return unlisted(native, text, first, last) end
  for before, index in next, { [1] = tonumber(first), [0] = tonumber(last) or -1 } do
    local size = index < 0 and #text + index + 1 - before or index - before
    if index >= 0 then
      place_in(text, size)
    elseif tokens_before(text, size) ~= tokens_before(text, #text) then
      plain(text)
    end
  end
  return native(text, first, last)
end

local function searching(gives_places)
  return function(native, text, pattern, start, literally)
    text, start = to_text(text), plain(start)
    if type(text) ~= 'string' then return unlisted(native, text, pattern, start, literally) end
    if start ~= nil and start ~= 1 then plain(text) end
    if gives_places then place_in(text, #text) end
    if literally and gives_places and find(plain(pattern), '%d') then plain(text) end
    if not (literally and gives_places) then runtime.require_blind(text, pattern, 1) end
    return native(text, plain(pattern), start, literally)
  end
end

-- Calls visit(table, key, value) for all that is in a table, however deep.
local function walk(list, visit, depth)
  if type(list) ~= 'table' or depth > 64 then return end
  for key, value in next, list do
    visit(list, key, value)
    walk(value, visit, depth + 1)
  end
end

-- The digits of a whole time pass through JSON as those of any number do.
local LEAST_TIME, MOST_TIME = 9e9, 1e13

local function rule_of_encode(native, ...)
  local whole, open, sources = { ... }, {}, {}
  walk(whole, function(list, key, value)
    plain(key)
    local text = to_text(value)
    if type(text) == 'string' then sources[#sources + 1] = text end
    if not is_open(value) then return end
    host.comparable(text)
    if not host.is_plain(text) and not (find(text, '^%d+$') and tonumber(text) < MOST_TIME) then plain(text) end
    open[#open + 1], list[key] = { list, key, value }, tonumber(text)
  end, 0)
  local json = native(unpack(whole, 1, select('#', ...)))
  for _, was in next, open do was[1][was[2]] = was[3] end
  sources = concat(sources, ' ')
  -- The digits that a seal stands for need no escape.
  if find(sources, 'u001b', 1, true) then return host.joined(json, host.comparable(sources)) end
  return host.joined((gsub(json, '\\u001b{', '\27{')), sources)
end

local function rule_of_decode(native, json, ...)
  json = host.comparable(to_text(json))
  local whole = { native(json, ...) }
  if host.is_plain(json) then return whole[1] end
  if find(json, '\\u') then plain(json) end
  walk(whole, function(list, key, value)
    if type(value) ~= 'number' or (value > -LEAST_TIME and value < LEAST_TIME) then return end
    if value < 0 or value % 1 ~= 0 or value >= MOST_TIME then plain(json) end
    local number = from_text(format('%.0f', value))
    if is_open(number) then list[key] = number end
  end, 0)
  return whole[1]
end

local function with_plain_first(native, first, ...) return native(plain(first), ...) end
local function with_key(native, list, key, ...) return native(list, as_key(key), ...) end
local function as_it_is(native, ...) return native(...) end

local RULES = {
  _G = {
    next = in_order_of_keys, pairs = in_order_of_keys, select = with_plain_first, rawget = with_key, rawset = with_key,
    rawequal = function(native, left, right) return native(as_key(left), as_key(right)) end,
    unpack = function(native, list, ...) return native(list, plain(...)) end,
    tostring = function(native, ...)
      if type((...)) == 'number' then return is_open((...)) and to_text((...)) or made(native(...)) end
      return to_text((native(...)))
    end,
    tonumber = function(native, ...)
      if (select(2, ...)) ~= nil and (select(2, ...)) ~= 10 then return native(plain(...)) end
      local number = from_text((...))
      return is_open(number) and number or native(...)
    end,
    error = function(native, message, level)
      level = plain(level)
      return native(to_text(message), level ~= 0 and (tonumber(level) or 1) + 1 or 0)
    end,
  },
  math = {
    floor = on_open_number(function(number) return calculate('floor', number) end),
    ceil = on_open_number(function(number) return calculate('ceil', number) end),
    abs = on_open_number(function(number) return is_below(number, 0) and calculate('unm', number) or number end),
    min = extreme('min'), max = extreme('max'),
  },
  string = {
    format = rule_of_format, sub = rule_of_sub, find = searching(true), match = searching(false),
    len = function(native, text)
      text = to_text(text)
      if type(text) == 'string' then place_in(text, #text) end
      return native(text)
    end,
  },
  table = {
    concat = rule_of_concat,
    sort = function(native, list, before) return native(list, before or less) end,
    insert = function(native, list, ...)
      if select('#', ...) == 2 then return native(list, plain((...)), (select(2, ...))) end
      return native(list, ...)
    end,
    remove = function(native, list, ...) return native(list, plain(...)) end,
    foreachi = as_it_is,
  },
  cjson = { encode = rule_of_encode, decode = rule_of_decode },
  bit = {},
  -- redis.call knows about open numbers itself.
  redis = { sha1hex = unlisted, log = with_plain_first },
}

-- The other globals, and the rest of `redis`, only pass values on.
for name, rules in next, RULES do
  local library = _G[name] or {}
  for field, native in next, library do
    local rule = rules[field] or name ~= '_G' and name ~= 'redis' and unlisted
    if rule and type(native) == 'function' then library[field] = function(...) return rule(native, ...) end end
  end
end
