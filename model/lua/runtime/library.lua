-- The part of Lua's standard library that a design may use. Nothing in it reaches outside the process, and
-- no result depends on an address or on the order of a hash table.
local runtime = ...
local host, blame = runtime.host, runtime.blame
local find, format = string.find, string.format
host.meter_libraries()
local gmatch = string.gmatch
local move, pack, sort, unpack = table.move, table.pack, table.sort, table.unpack

local KEY_RANK = { number = 1, string = 2, boolean = 3 }

local env = {
  _VERSION = _VERSION, ipairs = ipairs, rawequal = rawequal, rawget = rawget, rawset = rawset,
  select = select, tonumber = tonumber, type = type, getmetatable = getmetatable,
  math = math, string = string, table = table, utf8 = utf8,
}
env._G = env
runtime.env = env
runtime.libraries = { math, string, table, utf8 }
runtime.text_meta = getmetatable('')
runtime.text_meta.__metatable = false
string.dump = nil

local function key_order(a, b)
  local rank_a, rank_b = KEY_RANK[type(a)] or 4, KEY_RANK[type(b)] or 4
  if rank_a ~= rank_b then return rank_a < rank_b end
  if rank_a <= 2 then return a < b end
  if rank_a == 3 then return b and not a end
  if rawequal(a, b) then return false end
  blame('keys that are tables or functions have no order to go through: use names or numbers as keys')
end

local function sorted_keys(t, caller)
  if type(t) ~= 'table' then blame(format('%s needs a table, but got %s', caller, type(t))) end
  local keys, count = {}, 0
  for key in next, t do
    count = count + 1
    keys[count] = key
  end
  sort(keys, key_order)
  return keys
end

function env.next(t, previous)
  for _, key in ipairs(sorted_keys(t, 'next')) do
    if previous == nil or key_order(previous, key) then return key, rawget(t, key) end
  end
  return nil
end

function env.pairs(t)
  local meta = getmetatable(t)
  if type(meta) == 'table' and meta.__pairs then return meta.__pairs(t) end
  local keys, at = sorted_keys(t, 'pairs'), 0
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(t, keys[at]) ~= nil
    return keys[at], rawget(t, keys[at])
  end, t, nil
end

function env.rawlen(t)
  return type(t) == 'table' and host.length(t) or rawlen(t)
end

function env.setmetatable(t, meta)
  if type(meta) == 'table' and (rawget(meta, '__gc') or rawget(meta, '__mode')) then
    blame('__gc and __mode are not available, because a run must not depend on the garbage collector')
  end
  return setmetatable(t, meta)
end

local function text_of(value)
  local kind = type(value)
  if kind ~= 'table' and kind ~= 'function' then return tostring(value) end
  local meta = getmetatable(value)
  return type(meta) == 'table' and rawget(meta, '__tostring') and tostring(value) or kind
end
env.tostring = text_of
runtime.text_of = text_of

function string.format(template, ...)
  for conversion in gmatch(template, '%%[^%a%%]*([%a%%])') do
    if conversion == 'p' then blame('%p is not available, because addresses differ from run to run') end
  end
  local values = pack(...)
  for i = 1, values.n do
    if type(values[i]) == 'table' or type(values[i]) == 'function' then values[i] = text_of(values[i]) end
  end
  return format(template, unpack(values, 1, values.n))
end

-- Lua's own iterator keeps its place where nobody can compare it.
function string.gmatch(...)
  local matches, at, step = {}, 0, gmatch(...)
  while true do
    local captures = pack(step())
    if captures[1] == nil then break end
    matches[#matches + 1] = captures
  end
  return function()
    at = at + 1
    if matches[at] then return unpack(matches[at], 1, matches[at].n) end
    return nil
  end
end

-- A merge sort, because Lua's own picks its pivots by the real clock.
function table.sort(list, before)
  before = before or function(a, b) return a < b end
  local count, width = #list, 1
  while width < count do
    local runs = move(list, 1, count, 1, {})
    for first = 1, count, 2 * width do
      local left, right = first, first + width
      for at = first, first + 2 * width - 1 do
        if at > count then break end
        local right_is_left = right <= count and right < first + 2 * width
        if left >= first + width or (right_is_left and before(runs[right], runs[left])) then
          list[at], right = runs[right], right + 1
        else
          list[at], left = runs[left], left + 1
        end
      end
    end
    width = 2 * width
  end
end

-- Errors. One that the design or a fault raised is part of the run; any other is a mistake.

local function rethrows_mistake(value)
  for mistake in next, runtime.state.mistakes do
    if type(value) == 'string' and find(value, mistake, 1, true) then return true end
  end
  return false
end

function env.error(value, level)
  if type(value) == 'string' and level ~= 0 then value = runtime.located(value, host.line()) end
  if rethrows_mistake(value) then error(value, 0) end
  runtime.raise(value)
end

function env.assert(value, ...)
  if value then return value, ... end
  env.error((...) or 'assertion failed!', 0)
end

local function outcome(handler, ok, ...)
  if ok then return true, ... end
  local value = runtime.caught((...))
  if handler then return false, (handler(value)) end
  return false, value
end

function env.pcall(...) return outcome(nil, pcall(...)) end
function env.xpcall(body, handler, ...) return outcome(handler, pcall(body, ...)) end
