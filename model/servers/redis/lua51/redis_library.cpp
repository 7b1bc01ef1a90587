#include "model/servers/redis/lua51/redis_library.hpp"

#include <array>
#include <lua.hpp>

#include "model/servers/redis/lua51/convert.hpp"

namespace locklab::lua51 {
namespace {

constexpr int kInputSlot = 1;  // of the registry, since the meters of bounds.cpp take over upvalues
constexpr std::array kLogLevels{"LOG_DEBUG", "LOG_VERBOSE", "LOG_NOTICE", "LOG_WARNING"};

int push_error(lua_State* lua, const char* error) {
  push_reply(lua, Reply::error(error));
  return 1;
}

int raise(lua_State* lua, const char* error) {
  push_error(lua, error);
  return lua_error(lua);
}

const Input& current_input(lua_State* lua) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, kInputSlot);
  const Input* input = *static_cast<const Input**>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
  return *input;
}

Reply run_stack(lua_State* lua) {
  if (lua_gettop(lua) == 0) {
    return Reply::error("ERR Please specify at least one argument for this redis lib call");
  }
  const std::optional<Words> words = stack_as_words(lua);
  if (!words) return Reply::error("ERR Lua redis lib command arguments must be strings or integers");
  return current_input(lua).call(*words);
}

// Gives false if the reply that it pushed is an error.
bool run_and_push(lua_State* lua) {
  const Reply reply = run_stack(lua);
  push_reply(lua, reply);
  return reply.kind != Reply::Kind::error;
}

int call(lua_State* lua) { return run_and_push(lua) ? 1 : lua_error(lua); }

int protected_redis_call(lua_State* lua) {
  run_and_push(lua);
  return 1;
}

bool has_one_string(lua_State* lua) { return lua_gettop(lua) == 1 && lua_type(lua, 1) == LUA_TSTRING; }

int status_reply(lua_State* lua) {
  if (!has_one_string(lua)) return push_error(lua, "ERR wrong number or type of arguments");
  push_reply(lua, Reply::status(std::string(text_at(lua, 1))));
  return 1;
}

// The first word is the error's code, unless it is the only one.
int error_reply(lua_State* lua) {
  if (!has_one_string(lua)) return push_error(lua, "ERR wrong number or type of arguments");
  std::string error = lua_tostring(lua, 1);
  if (error.starts_with('-')) error.erase(0, 1);
  if (error.find(' ') == std::string::npos) error.insert(0, "ERR ");
  const std::size_t message = error.find(' ') + 1;
  error.erase(message, error.find_first_not_of("\r\n", message) - message);
  error.erase(error.find_last_not_of("\r\n") + 1);
  return push_error(lua, error.c_str());
}

int sha1hex(lua_State* lua) {
  if (lua_gettop(lua) != 1) return raise(lua, "ERR wrong number of arguments");
  push_text(lua, current_input(lua).digest(text_at(lua, 1)));
  return 1;
}

// The model's server keeps no log.
int log(lua_State* lua) {
  if (lua_gettop(lua) < 2) return raise(lua, "ERR redis.log() requires two arguments or more.");
  if (lua_isnumber(lua, 1) == 0) return raise(lua, "ERR First argument must be a number (log level).");
  const double level = lua_tonumber(lua, 1);
  return level > -1 && level < kLogLevels.size() ? 0 : raise(lua, "ERR Invalid debug level.");
}

// Older scripts ask for what Redis 7 always does.
int replicate_commands(lua_State* lua) {
  lua_pushboolean(lua, 1);
  return 1;
}

constexpr auto kFunctions = std::to_array<luaL_Reg>({
    {"call", call},
    {"pcall", protected_redis_call},
    {"status_reply", status_reply},
    {"error_reply", error_reply},
    {"sha1hex", sha1hex},
    {"log", log},
    {"replicate_commands", replicate_commands},
});

}  // namespace

void open_redis_library(lua_State* lua, const Input** input) {
  lua_pushlightuserdata(lua, static_cast<void*>(input));
  lua_rawseti(lua, LUA_REGISTRYINDEX, kInputSlot);
  lua_createtable(lua, 0, kFunctions.size() + kLogLevels.size());
  for (const luaL_Reg& function : kFunctions) {
    lua_pushcfunction(lua, function.func);
    lua_setfield(lua, -2, function.name);
  }
  for (int level = 0; const char* name : kLogLevels) {
    lua_pushinteger(lua, level++);
    lua_setfield(lua, -2, name);
  }
  lua_setglobal(lua, "redis");
}

}  // namespace locklab::lua51
