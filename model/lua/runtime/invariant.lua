-- Shows the world to a design's invariant(world). The picture is made by model/properties/invariant.cpp.
local runtime = ...
local host, env, state = runtime.host, runtime.env, runtime.state

-- What an invariant will see of a lock that is held. A missing field is an empty word.
function runtime.shown(lock)
  if runtime.invariant() == nil or type(lock) ~= 'table' then return {} end
  return { lock.token and env.tostring(lock.token) or '', lock.fence and env.tostring(lock.fence) or '' }
end

local function value_of(kind, contents)
  if kind ~= 'hash' and kind ~= 'zset' then return contents end
  local value = {}
  for place = 1, #contents, 2 do
    value[contents[place]] = kind == 'zset' and env.tonumber(contents[place + 1]) or contents[place + 1]
  end
  return value
end

local function world_in(picture)
  local world = { stock = 0, orders = 0, products = {}, inside = {}, nodes = {} }
  for place, product in ipairs(picture[1]) do
    world.products[place] = { stock = product[1], orders = product[2] }
    world.stock, world.orders = world.stock + product[1], world.orders + product[2]
  end
  for place, hold in ipairs(picture[2]) do
    local token, fence = hold[3][1], hold[3][2]
    world.inside[place] = {
      key = hold[1], shared = hold[2] == 1, token = token ~= '' and token or nil, fence = env.tonumber(fence or ''),
    }
  end
  for place, keys in ipairs(picture[3]) do
    world.nodes[place] = {}
    for _, key in ipairs(keys) do world.nodes[place][key[1]] = value_of(key[2], key[3]) end
  end
  world.keys = world.nodes[1]
  return world
end

function runtime.judge(picture)
  if runtime.invariant() == nil then return end
  state.loading = 'an invariant'
  local ran, holds, message = pcall(runtime.invariant(), world_in(picture))
  if not ran then
    local cause, is_mistake = runtime.caught(holds)
    if is_mistake then host.mistake(cause) end
    holds, message = false, cause
  end
  if not holds then host.act('breach', 0, message == nil and '' or runtime.text_of(message)) end
end
