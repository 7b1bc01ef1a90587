-- What a design can ask of ZooKeeper (docs/lua-api.md).
local runtime = ...
local env, blame, calls = runtime.env, runtime.blame, runtime.calls
local text, insist, format = calls.text, calls.insist, string.format

local function zookeeper(verb, path, ...) return insist('zookeeper', 0, { verb, text(path, 'a path'), ... }) end

local function awaiting(path, kind)
  local owner, fired = tostring(env.thread_id()), false
  return function(ms)
    fired = fired or zookeeper('await', path, kind, owner, runtime.time_limit(ms)) == 1
    return fired
  end
end

env.zk = {
  get = function(path) return zookeeper('get', path) end,
  set = function(path, data) return zookeeper('set', path, text(data, 'the data of a znode')) == 1 end,
  delete = function(path) return zookeeper('delete', path) == 1 end,
  exists = function(path) return zookeeper('exists', path) == 1 end,
  children = function(path) return zookeeper('children', path) end,
  watch = function(path) return zookeeper('exists', path, 'watch') == 1, awaiting(path, 'znode') end,
  watch_children = function(path) return zookeeper('children', path, 'watch'), awaiting(path, 'children') end,
}

function env.zk.create(path, options)
  options = options or {}
  local example = ', as in zk.create(path, { ephemeral = true, sequential = true, data = "" })'
  if type(options) ~= 'table' then blame('the options of a znode are a table' .. example) end
  for name in env.pairs(options) do
    if name ~= 'ephemeral' and name ~= 'sequential' and name ~= 'data' then
      blame(format('a znode has no option %s: give ephemeral, sequential or data%s', env.tostring(name), example))
    end
  end
  local mode = (options.ephemeral and 'ephemeral' or 'persistent') .. (options.sequential and '-sequential' or '')
  return zookeeper('create', path, text(options.data or '', 'the data of a znode'), mode)
end

local zk = env.zk
calls.declare_blind(zk.create, zk.get, zk.set, zk.delete, zk.exists, zk.children, zk.watch, zk.watch_children)
