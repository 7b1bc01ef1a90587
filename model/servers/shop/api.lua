-- What a design can ask of the shop (docs/lua-api.md).
local runtime = ...
local env, whole, calls = runtime.env, runtime.whole, runtime.calls
local text, insist = calls.text, calls.insist

local function fence_word(fence)
  if fence ~= nil then return tostring(whole(tonumber(fence) or fence, 'a fence')) end
  return nil
end

env.db = {
  stock = function(fence) return insist('shop', 0, { 'stock', fence_word(fence) }) end,
  sell = function(left, fence)
    insist('shop', 0, { 'sell', tostring(whole(left, 'the stock given to db.sell')), fence_word(fence) })
  end,
  decrement = function() insist('shop', 0, { 'decrement' }) end,
  decrement_if_positive = function() return insist('shop', 0, { 'decrement_if_positive' }) == 1 end,
  add_order = function() insist('shop', 0, { 'add_order' }) end,
  orders = function() return insist('shop', 0, { 'orders' }) end,
  stock_for_update = function() return insist('shop', 0, { 'stock_for_update' }) end,
  version = function() return insist('shop', 0, { 'version' }) end,
  unique_orders = function() insist('shop', 0, { 'unique_orders' }) end,
  begin = function() insist('shop', 0, { 'begin' }) end,
  commit = function() insist('shop', 0, { 'commit' }) end,
  rollback = function() insist('shop', 0, { 'rollback' }) end,
}

function env.db.sell_if_version(left, version)
  left = tostring(whole(left, 'the stock given to db.sell_if_version'))
  return insist('shop', 0, { 'sell_if_version', left, tostring(whole(version, 'a version')) }) == 1
end

function env.db.get_lock(name, ms)
  return insist('shop', 0, { 'get_lock', text(name, 'the name of a lock'), runtime.time_limit(ms) }) == 1
end

function env.db.release_lock(name)
  return insist('shop', 0, { 'release_lock', text(name, 'the name of a lock') }) == 1
end

function env.db.insert_lock(key, owner)
  return insist('shop', 0, { 'insert_lock', text(key, 'the key of a lock'), text(owner, 'the owner of a lock') }) == 1
end

function env.db.delete_lock(key, owner)
  local words = { 'delete_lock', text(key, 'the key of a lock'), owner and text(owner, 'the owner of a lock') }
  return insist('shop', 0, words) == 1
end

calls.declare_blind(env.db.insert_lock, env.db.delete_lock, env.db.get_lock, env.db.release_lock)
