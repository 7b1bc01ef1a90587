#include "model/servers/redis/lua51/bounds.hpp"

#include <array>
#include <cmath>
#include <lua.hpp>
#include <new>
#include <span>

#include "model/lua/pattern_cost.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/lua51/convert.hpp"
#include "model/servers/redis/lua51/sandbox.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kPatternTooLong{"a pattern may have at most {0} bytes: use a shorter one",
                                          "模式最多 {0} 字节：请用短一些的"};
constexpr DiagnosticId<2> kEncodeTooLarge{"cjson.encode takes at most {0} KiB, nested {1} deep: encode less",
                                          "cjson.encode 最多处理 {0} KiB，最多嵌套 {1} 层：请少编码一些"};
constexpr DiagnosticId<1> kLibraryTooSlow{
    "library functions could take more than {0} steps: use shorter strings or simpler patterns",
    "库函数可能要执行超过 {0} 步：请用短一些的字符串或简单一些的模式"};
constexpr DiagnosticId<1> kScriptEndless{
    "it has run {0} instructions, which is the limit: look for an endless loop. Time stands still in a "
    "script, so wait in the client",
    "它已执行 {0} 条指令，达到了上限：这可能是一个死循环。脚本里时间是静止的，请在客户端等待"};

}  // namespace locklab::err

namespace locklab::lua51 {
namespace {

// Moving or comparing an element of a table takes about as long as this many steps over a string.
constexpr double kStepsPerElement = 20;

double size_at(lua_State* lua, int index) {
  const bool sized = lua_istable(lua, index) || lua_type(lua, index) == LUA_TSTRING;
  return sized ? static_cast<double>(lua_objlen(lua, index)) : 0;
}

double scan_cost(lua_State* lua) {
  double bytes = 0;
  for (int index = lua_gettop(lua); index > 0; --index) bytes += size_at(lua, index);
  return bytes;
}

double repeat_cost(lua_State* lua) { return (size_at(lua, 1) + 1) * std::abs(lua_tonumber(lua, 2)); }

double walk_cost(lua_State* lua) { return kStepsPerElement * size_at(lua, 1); }

double sort_cost(lua_State* lua) { return walk_cost(lua) * std::log2(size_at(lua, 1) + 1); }

// It moves every element from the position up, however far below 1 that is.
double insert_cost(lua_State* lua) {
  refuse_view(lua);
  return lua_gettop(lua) < 3 ? 0 : walk_cost(lua) + kStepsPerElement * std::abs(lua_tonumber(lua, 2));
}

double match_cost(lua_State* lua) {
  const std::string_view pattern = text_at(lua, 2);
  if (pattern.size() > kMaxPatternBytes) {  // the matcher recurses, with no check of its own
    stop_script(lua, err::kPatternTooLong(kMaxPatternBytes));
  }
  return pattern_steps(pattern, size_at(lua, 1));
}

double find_cost(lua_State* lua) {
  const bool plain = lua_toboolean(lua, 4) != 0;
  return plain ? size_at(lua, 1) * size_at(lua, 2) : match_cost(lua);
}

// About how long the value on top of the stack is as JSON. A table counts each time that it is reached.
void add_json_size(lua_State* lua, int depth, double& bytes) {
  constexpr double kBytesPerValue = 8;
  const int value = lua_gettop(lua);
  bytes += kBytesPerValue + size_at(lua, value);
  if (bytes > redis::kMaxScriptBytes || depth > redis::kMaxReplyDepth) {
    stop_script(lua, err::kEncodeTooLarge(redis::kMaxScriptBytes / 1024, redis::kMaxReplyDepth));
  }
  if (!lua_istable(lua, value)) return;
  lua_checkstack(lua, LUA_MINSTACK);
  refuse_view(lua, value);
  for (lua_pushnil(lua); lua_next(lua, value) != 0; lua_pop(lua, 1)) {
    bytes += size_at(lua, value + 1);
    add_json_size(lua, depth + 1, bytes);
  }
}

double encode_cost(lua_State* lua) {
  double bytes = 0;
  if (lua_gettop(lua) == 1) add_json_size(lua, 0, bytes);
  return kStepsPerElement * bytes;
}

double parse_cost(lua_State* lua) { return kStepsPerElement * scan_cost(lua); }

// Upvalue 1 is the library's function, and upvalue 2 the Meter.
template <double (*cost)(lua_State*)>
int metered(lua_State* lua) {
  double& steps = static_cast<Meter*>(lua_touserdata(lua, lua_upvalueindex(2)))->library_steps;
  steps += cost(lua);
  if (steps > redis::kMaxLibrarySteps || std::isnan(steps)) {
    stop_script(lua, err::kLibraryTooSlow(redis::kMaxLibrarySteps));
  }
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

constexpr auto kStringMeters = std::to_array<luaL_Reg>({
    {"find", metered<find_cost>},
    {"match", metered<match_cost>},
    {"gmatch", metered<match_cost>},
    {"gfind", metered<match_cost>},
    {"gsub", metered<match_cost>},
    {"rep", metered<repeat_cost>},
    {"format", metered<scan_cost>},
    {"lower", metered<scan_cost>},
    {"upper", metered<scan_cost>},
    {"reverse", metered<scan_cost>},
});

constexpr auto kTableMeters = std::to_array<luaL_Reg>({
    {"sort", metered<sort_cost>},
    {"insert", metered<insert_cost>},
    {"remove", metered<walk_cost>},
    {"concat", metered<walk_cost>},
    {"maxn", metered<walk_cost>},
    {"foreachi", metered<walk_cost>},
});

constexpr auto kJsonMeters = std::to_array<luaL_Reg>({
    {"encode", metered<encode_cost>},
    {"decode", metered<parse_cost>},
});

constexpr auto kRedisMeters = std::to_array<luaL_Reg>({{"sha1hex", metered<parse_cost>}});

// The Meter is on top of the stack.
void install(lua_State* lua, const char* library, std::span<const luaL_Reg> meters) {
  lua_getglobal(lua, library);
  if (lua_isnil(lua, -1)) return lua_pop(lua, 1);
  for (const luaL_Reg& meter : meters) {
    lua_getfield(lua, -1, meter.name);
    lua_pushvalue(lua, -3);
    lua_pushcclosure(lua, meter.func, 2);
    lua_setfield(lua, -2, meter.name);
  }
  lua_pop(lua, 1);
}

constexpr int kInstructionsPerTick = 1'000;
constexpr const char* kMeterField = "meter";  // in the registry

}  // namespace

void count_instructions(lua_State* lua, lua_Debug* /*event*/) {
  lua_getfield(lua, LUA_REGISTRYINDEX, kMeterField);
  Meter& meter = *static_cast<Meter*>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
  if ((meter.instructions += kInstructionsPerTick) < redis::kMaxScriptInstructions) return;
  stop_script(lua, err::kScriptEndless(redis::kMaxScriptInstructions));
}

void bound_instructions(lua_State* lua) {
  lua_sethook(lua, count_instructions, LUA_MASKCOUNT, kInstructionsPerTick);
}

const Meter* bound_libraries(lua_State* lua) {
  const Meter* meter = new (lua_newuserdata(lua, sizeof(Meter))) Meter;
  install(lua, "string", kStringMeters);
  install(lua, "table", kTableMeters);
  install(lua, "cjson", kJsonMeters);
  install(lua, "redis", kRedisMeters);
  lua_setfield(lua, LUA_REGISTRYINDEX, kMeterField);
  return meter;
}

}  // namespace locklab::lua51
