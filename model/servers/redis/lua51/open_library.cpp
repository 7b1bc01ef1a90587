// The functions with which open_library.lua guards the library of a script.
#include <array>
#include <lua.hpp>

#include "model/servers/redis/lua51/convert.hpp"
#include "model/servers/redis/lua51/open_hook.hpp"

namespace locklab::lua51 {
namespace {

bool has_open_number(lua_State* lua, int at) {
  return lua_type(lua, at) == LUA_TNUMBER && is_open(lua_tonumber(lua, at));
}

int give(lua_State* lua, bool value) {
  lua_pushboolean(lua, value ? 1 : 0);
  return 1;
}

int give(lua_State* lua, double number) {
  lua_pushnumber(lua, number);
  return 1;
}

int give(lua_State* lua, const std::string& text) {
  push_text(lua, text);
  return 1;
}

// Gives back its arguments.
int each_text(lua_State* lua, const auto& check) {
  for (int at = 1; at <= lua_gettop(lua); ++at) {
    if (lua_type(lua, at) == LUA_TSTRING) check(*open_values(lua), text_at(lua, at));
  }
  return lua_gettop(lua);
}

// Gives back its arguments, as those of a real run.
int plain(lua_State* lua) {
  for (int at = 1; at <= lua_gettop(lua); ++at) {
    if (!has_open_number(lua, at)) continue;
    give(lua, open_values(lua)->exact(lua_tonumber(lua, at)));
    lua_replace(lua, at);
  }
  return each_text(lua,
                   [](const OpenValues& values, std::string_view text) { values.require_no_symbol(text); });
}

int calculate(lua_State* lua) {
  constexpr std::array kOperations{Operation::floor, Operation::ceil, Operation::min,
                                   Operation::max,   Operation::unm,  Operation::mod};
  static constexpr std::array<const char*, 7> kNames{"floor", "ceil", "min", "max", "unm", "mod", nullptr};
  const Operation operation = kOperations.at(luaL_checkoption(lua, 1, nullptr, kNames.data()));
  return give(lua, open_values(lua)->calculate(operation, lua_tonumber(lua, 2), lua_tonumber(lua, 3)));
}

int is_below(lua_State* lua) {
  return give(lua, open_values(lua)->is_below(lua_tonumber(lua, 1), lua_tonumber(lua, 2),
                                              lua_toboolean(lua, 3) != 0));
}

// The open number that a text spells, or else the value as it is.
int from_text(lua_State* lua) {
  lua_settop(lua, 1);
  const auto open =
      lua_type(lua, 1) == LUA_TSTRING ? open_values(lua)->number_in(text_at(lua, 1)) : std::nullopt;
  return open ? give(lua, *open) : 1;
}

// The text of an open number, with so many decimals if they are given; or else the value as it is.
int to_text(lua_State* lua) {
  lua_settop(lua, 2);
  const Notation notation{lua_isnil(lua, 2) ? Notation::Kind::lua51 : Notation::Kind::fixed,
                          static_cast<int>(lua_tointeger(lua, 2))};
  lua_pop(lua, 1);
  return has_open_number(lua, 1) ? give(lua, open_values(lua)->text_of(lua_tonumber(lua, 1), notation)) : 1;
}

int joined(lua_State* lua) {
  open_values(lua)->require_no_look_alike(text_at(lua, 1), text_at(lua, 2));
  lua_settop(lua, 1);
  return 1;
}

constexpr auto kGuardFunctions = std::to_array<luaL_Reg>({
    {"plain", plain},
    {"calculate", calculate},
    {"is_below", is_below},
    {"from_text", from_text},
    {"to_text", to_text},
    {"joined", joined},
    {"is_open", [](lua_State* lua) { return give(lua, has_open_number(lua, 1)); }},
    {"is_plain", [](lua_State* lua) { return give(lua, open_values(lua)->is_plain(text_at(lua, 1))); }},
    {"made",
     [](lua_State* lua) {
       return each_text(lua, [](const OpenValues& values, std::string_view text) {
         values.require_no_look_alike(text, {});
       });
     }},
    {"comparable",
     [](lua_State* lua) {
       return each_text(
           lua, [](const OpenValues& values, std::string_view text) { values.require_no_seal(text); });
     }},
    {"order",
     [](lua_State* lua) {
       open_values(lua)->require_known_order(text_at(lua, 1), text_at(lua, 2));
       return 0;
     }},
    {"tokens_before",
     [](lua_State* lua) {
       return give(lua, open_values(lua)->tokens_before(text_at(lua, 1),
                                                        std::max<lua_Integer>(lua_tointeger(lua, 2), 0)));
     }},
    {nullptr, nullptr},
});

}  // namespace

void guard_library(lua_State* lua, std::span<const EmbeddedFile> files) {
  lua_newtable(lua);
  lua_newtable(lua);
  luaL_register(lua, nullptr, kGuardFunctions.data());
  lua_setfield(lua, -2, "host");
  for (const EmbeddedFile& file : files) {
    luaL_loadbuffer(lua, file.text.data(), file.text.size(), "=library");
    lua_pushvalue(lua, -2);
    lua_call(lua, 1, 0);
  }
  lua_pop(lua, 1);
}

}  // namespace locklab::lua51
