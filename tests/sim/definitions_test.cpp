// The editor's definitions, share/lua/locklab.lua, against the names that a running design finds.
#include <gmock/gmock.h>

#include <fstream>
#include <set>
#include <sstream>

#include "model/support/text.hpp"
#include "sim/random/random_search.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// Such as "sleep", "db.sell" and "Lock.ttl". The table `design` is read by locklab, so no run shows its
// fields.
std::set<std::string> declared_names() {
  std::ifstream file(LOCKLAB_SOURCE_DIR "/share/lua/locklab.lua");
  std::set<std::string> names;
  std::string type;
  for (std::string line; std::getline(file, line);) {
    std::string first;
    std::string second;
    std::istringstream(line) >> first >> second;
    const std::string word = second.substr(0, second.find_first_of("(?"));
    if (first == "---@class") type = word;
    if (first == "---@field" && word != "[string]" && type != "Design") names.insert(type + "." + word);
    if (first == "function") names.insert(word);
    if (second == "=") names.insert(first);
  }
  return names;
}

// It defines all that a design may, and its invariant's message is every name that is not Lua's own.
constexpr const char* kSurveyor = R"(
  design = {}
  local LUA = ' _G _VERSION assert error getmetatable ipairs math next pairs pcall print rawequal rawget rawlen'
    .. ' rawset select setmetatable string table tonumber tostring type utf8 xpcall '
  local function names(prefix, t)
    local text = ''
    for name in pairs(t) do
      if prefix ~= '' or not LUA:find(' ' .. name .. ' ', 1, true) then text = text .. ' ' .. prefix .. name end
    end
    return text
  end
  function setup() end
  function release() end
  function acquire(lock)
    lock.token, lock.fence, lock.shared = 't', lock.user, true
    spawn(function() sleep(2 * lock.work) end)
    return redis.call('SET', 'names', names('Lock.', lock))
  end
  function invariant(world)
    if not world.inside[1] then return true end
    return false, 'acquire release' .. names('', _G) .. names('redis.', redis) .. names('db.', db)
      .. names('zk.', zk) .. names('Mutex.', mutex()) .. world.keys.names .. names('World.', world)
      .. names('Hold.', world.inside[1]) .. names('Product.', world.products[1])
      .. names('Request.', world.requests[1]) .. names('BackgroundThread.', world.threads[1])
      .. names('Server.', world.servers[1]) .. (world.ttls and world.writers and world.touchers and '')
      .. (world.requests[1].ended or world.requests[1].error or ' Request.ended Request.error')
  end)";

TEST(Definitions, DeclareEveryNameOfTheApiAndNoOther) {
  const Design design = design_of(kSurveyor);
  const Result result = random_search(
      design, scenario_of(design, {{"property", "invariant"}, {"faults", "none"}, {"users", "2"}}),
      {.runs = 5});
  const Trace& run = result.findings.at(0).counterexample.value();
  std::set<std::string> found;
  for (const std::string_view name : split(std::get<event::Violated>(run.events.back().what).message, ' '))
    found.emplace(name);
  EXPECT_THAT(declared_names(), ::testing::ContainerEq(found));
}

}  // namespace
}  // namespace locklab::testing
