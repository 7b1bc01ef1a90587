-- Which of Lua's patterns match a text with symbols just as they match the real text.
--
-- Real values differ from their symbols only in digits, in a token's capital, and in how many digits a token has. So
-- no item may tell one digit from another, nor, where there are tokens, one capital from another. And a token's
-- digits must go to a single item however many they are: one that takes digits is repeated, and follows no other.
--
-- It is Lua 5.1 too, since scripts use it.
local runtime = ...
local host = runtime.host
local is_plain, tokens_before = host.is_plain, host.tokens_before
local concat, find, gsub, match, sub = table.concat, string.find, string.gsub, string.match, string.sub

local DIGITS, CAPITALS = '0123456789', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'

-- The item that begins at `at`, if it stands for one character.
local function item_at(pattern, at)
  if find(pattern, '^%%', at) then return match(pattern, '^%%[^bf%d]', at) end
  if not find(pattern, '^%[', at) then return sub(pattern, at, at) end
  local last = at + #match(pattern, '^%[%^?', at)
  repeat
    last = last + (find(pattern, '^%%', last) and 2 or 1)
    if last > #pattern then return nil end
  until find(pattern, '^%]', last)
  return sub(pattern, at, last)
end

-- Whether the item takes all of the characters, or none; nil if it tells them apart.
local function takes(item, characters)
  local _, count = gsub(characters, '()' .. item .. '()', '')
  if count == 0 or count == #characters then return count > 0 end
  return nil
end

-- If the pattern is such a one: the same pattern, but capturing the places where its captures begin and end.
local function places_pattern(pattern, has_tokens)
  local pieces = { match(pattern, '^%^?') }
  local at, after_digits = #pieces[1] + 1, false
  while at <= #pattern do
    if find(pattern, '^%(%)', at) then return nil end
    if find(pattern, '^[()]', at) then
      pieces[#pieces + 1], at = '()', at + 1
    else
      local item = item_at(pattern, at)
      local digits = item and takes(item, DIGITS)
      if digits == nil or (has_tokens and takes(item, CAPITALS) == nil) then return nil end
      local repeats = match(pattern, '^[*+?-]?', at + #item)
      if has_tokens and digits and (after_digits or repeats == '' or repeats == '?') then return nil end
      after_digits = digits or (after_digits and repeats ~= '' and repeats ~= '+')
      pieces[#pieces + 1], at = item .. repeats, at + #item + #repeats
    end
  end
  return concat(pieces)
end

-- Sees that the pattern is blind to the spelling of symbols, and that neither a match nor a capture cuts one.
function runtime.require_blind(text, pattern, start, every_match)
  runtime.plain(pattern)
  if is_plain(text) then return end
  local places = type(pattern) == 'string' and places_pattern(pattern, tokens_before(text, #text) ~= '')
  if not places then return runtime.plain(text) end
  repeat
    local found = { pcall(find, text, places, start) }
    if not found[1] then return runtime.plain(text) end
    if not found[2] then return end
    found[3] = found[3] + 1
    for place = 2, #found do tokens_before(text, found[place] - 1) end
    start = found[3] > found[2] and found[3] or found[3] + 1
  until not every_match
end

-- A whole token is found only where it is. Any other digit, or capital, might be part of a symbol.
function runtime.require_blind_search(text, wanted)
  if type(wanted) ~= 'string' or host.has_open_time(wanted) then return runtime.plain(text, wanted) end
  local rest = tokens_before(wanted, #wanted) == '' and wanted or gsub(wanted, '%u%d%d%-uuid', '')
  if find(rest, tokens_before(text, #text) == '' and '%d' or '[%u%d]') then runtime.plain(text) end
end
