-- Shows the world to a design's invariant(world). The picture is made by model/world/picture.cpp.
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

-- To read a field that is not there is a mistake, since nil would change a verdict in silence.
local function with_fields(what, names)
  local known = {}
  for _, name in ipairs(names) do known[name] = true end
  local meta = {
    __index = function(_, name)
      if not known[name] then runtime.blame(host.advice('field', what, env.tostring(name), table.unpack(names))) end
    end,
    __metatable = false,
  }
  return function(fields) return setmetatable(fields, meta) end
end

local SIGHTS = { 'ttls', 'writers', 'touchers' }
local FIELDS = { 'stock', 'orders', 'products', 'inside', 'keys', 'nodes', 'servers', 'requests', 'threads', 'ttls',
  'writers', 'touchers' }
local as_world = with_fields('world', FIELDS)
local as_server = with_fields('a server', { 'keys', 'ttls', 'writers', 'touchers' })
local as_product = with_fields('a product', { 'stock', 'orders' })
local as_hold = with_fields('a hold', { 'key', 'shared', 'token', 'fence', 'request' })
local as_request = with_fields('a request', { 'client', 'user', 'product', 'entered', 'inside', 'ended', 'error' })
local as_thread = with_fields('a thread', { 'request', 'outlived' })
local ENDINGS = { 'returned', 'raised', 'crashed' }

local function requests_in(records)
  local requests = {}
  for place, record in ipairs(records) do
    requests[place] = as_request({
      client = record[1], user = record[2] > 0 and record[2] or nil, product = record[3], ended = ENDINGS[record[4]],
      entered = record[5] == 1, inside = false, error = record[6] ~= '' and record[6] or nil,
    })
  end
  return requests
end

local function server_in(keys, sees, requests)
  local server = { keys = {} }
  for _, sight in ipairs(SIGHTS) do server[sight] = sees[sight] and {} end
  for _, key in ipairs(keys) do
    local name = key[1]
    server.keys[name] = value_of(key[2], key[3])
    if sees.ttls then server.ttls[name] = key[4] or nil end
    if sees.touchers then server.touchers[name] = requests[key[6]] end
    if sees.writers then
      local writers, seen = {}, {}
      for _, number in ipairs(key[5]) do
        if not seen[number] then writers[#writers + 1], seen[number] = requests[number], true end
      end
      server.writers[name] = writers
    end
  end
  return as_server(server)
end

local function world_in(picture)
  local world = { stock = 0, orders = 0, products = {}, inside = {}, nodes = {}, servers = {} }
  local sees, requests = {}, requests_in(picture[4])
  for _, sight in ipairs(picture[6]) do sees[sight] = true end
  for place, product in ipairs(picture[1]) do
    world.products[place] = as_product({ stock = product[1], orders = product[2] })
    world.stock, world.orders = world.stock + product[1], world.orders + product[2]
  end
  for place, hold in ipairs(picture[2]) do
    local token, fence, request = hold[3][1], hold[3][2], requests[hold[4]]
    if request then request.inside = true end
    world.inside[place] = as_hold({
      key = hold[1], shared = hold[2] == 1, token = token ~= '' and token or nil, fence = env.tonumber(fence or ''),
      request = request,
    })
  end
  for place, keys in ipairs(picture[3]) do
    world.servers[place] = server_in(keys, sees, requests)
    world.nodes[place] = world.servers[place].keys
  end
  world.keys, world.requests, world.threads = world.nodes[1], sees.requests and requests, sees.threads and {}
  for _, sight in ipairs(SIGHTS) do world[sight] = world.servers[1][sight] end
  for place, thread in ipairs(picture[5]) do
    world.threads[place] = as_thread({ request = requests[thread[1]], outlived = thread[2] })
  end
  return as_world(world)
end

function runtime.judge(picture)
  if runtime.invariant() == nil then return end
  state.loading = 'an invariant'
  local ran, holds, message = pcall(runtime.invariant(), world_in(picture))
  if not ran then
    local cause, is_mistake = runtime.caught(holds)
    if is_mistake then host.mistake(cause, state.harness ~= nil) end
    holds, message = false, cause
  end
  if not holds then host.act('breach', 0, message == nil and '' or runtime.text_of(message)) end
end
