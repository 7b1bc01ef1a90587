// The libraries `cjson` and `bit`, which are those that Redis builds in, with its settings.
#pragma once

struct lua_State;

namespace locklab::lua51 {

// It has encode, decode and null.
void open_json_library(lua_State* lua);
void open_bit_library(lua_State* lua);

}  // namespace locklab::lua51
