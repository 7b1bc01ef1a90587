#include "model/lua/meters.hpp"

#include <array>
#include <lua.hpp>
#include <span>

#include "model/lua/host.hpp"
#include "model/lua/pattern_cost.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kCostlyPattern{
    "this pattern could take billions of steps: use a simpler one, or a shorter string",
    "这个模式可能要匹配几十亿步：请换个简单的模式，或用短一些的字符串"};
constexpr DiagnosticId<> kEndlessLibrary{
    "an endless loop, or a huge string or table: library functions went through many MiB with no command, "
    "sleep() or work() between them",
    "这是一个死循环，或者字符串、表过大：库函数处理了很多 MiB，其间没有任何命令、sleep() 或 work()。"};

}  // namespace locklab::err

namespace locklab {
namespace {

// Costs are in instructions, each of which takes as long as this many bytes or elements do.
constexpr double kBytesPerInstruction = 32;
constexpr double kElementsPerInstruction = 2;

double text_size(lua_State* lua, int at) {
  return lua_type(lua, at) == LUA_TSTRING ? static_cast<double>(lua_rawlen(lua, at)) : 0;
}

double scanning(lua_State* lua) { return text_size(lua, 1) / kBytesPerInstruction; }

double walking(lua_State* lua) {
  return lua_istable(lua, 1) ? static_cast<double>(luaL_len(lua, 1)) / kElementsPerInstruction : 0;
}

double inserting(lua_State* lua) { return lua_gettop(lua) < 3 ? 0 : walking(lua); }

double removing(lua_State* lua) { return lua_gettop(lua) < 2 ? 0 : walking(lua); }

double moving(lua_State* lua) {
  return (lua_tonumber(lua, 3) - lua_tonumber(lua, 2)) / kElementsPerInstruction;
}

double repeating(lua_State* lua) { return lua_tonumber(lua, 2) / kBytesPerInstruction; }

// The bound is far above what most patterns take, so it is only checked, and a scan is charged.
double bounded(lua_State* lua, double steps) {
  constexpr double kMostSteps = 2e9;
  if (steps > kMostSteps) throw DesignMistake(err::kCostlyPattern());
  return scanning(lua);
}

double matching(lua_State* lua) {
  if (lua_type(lua, 2) != LUA_TSTRING) return scanning(lua);
  return bounded(lua, pattern_steps({lua_tostring(lua, 2), static_cast<std::size_t>(lua_rawlen(lua, 2))},
                                    text_size(lua, 1)));
}

double finding(lua_State* lua) {
  return lua_toboolean(lua, 4) != 0 ? bounded(lua, scanning(lua) * text_size(lua, 2)) : matching(lua);
}

// Upvalue 1 is the library's own function.
template <double (*cost)(lua_State*)>
int metered(lua_State* lua) {
  int& left = Host::of(lua).instructions_left;
  const double instructions = cost(lua);
  if (instructions > left) {
    throw DesignMistake(err::kEndlessLibrary());
  }
  if (instructions > 0) left -= static_cast<int>(instructions);
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

constexpr auto kStringMeters = std::to_array<luaL_Reg>({
    {"find", metered<finding>},
    {"match", metered<matching>},
    {"gmatch", metered<matching>},
    {"gsub", metered<matching>},
    {"rep", metered<repeating>},
});

constexpr auto kTableMeters = std::to_array<luaL_Reg>({
    {"insert", metered<inserting>},
    {"remove", metered<removing>},
    {"move", metered<moving>},
    {"concat", metered<walking>},
    {"unpack", metered<walking>},
});

constexpr auto kUtf8Meters =
    std::to_array<luaL_Reg>({{"len", metered<scanning>}, {"offset", metered<scanning>}});

void install_meters(lua_State* lua, const char* library, std::span<const luaL_Reg> meters) {
  lua_getglobal(lua, library);
  for (const luaL_Reg& meter : meters) {
    lua_getfield(lua, -1, meter.name);
    lua_pushcclosure(lua, meter.func, 1);
    lua_setfield(lua, -2, meter.name);
  }
  lua_pop(lua, 1);
}

}  // namespace

void meter_libraries(lua_State* lua) {
  install_meters(lua, LUA_STRLIBNAME, kStringMeters);
  install_meters(lua, LUA_TABLIBNAME, kTableMeters);
  install_meters(lua, LUA_UTF8LIBNAME, kUtf8Meters);
}

}  // namespace locklab
