// The table `redis` of a script.
#pragma once
#include "model/servers/redis/lua51/script.hpp"

namespace locklab::lua51 {

// Whenever the script runs, `*input` is that run's input.
void open_redis_library(lua_State* lua, const Input** input);

}  // namespace locklab::lua51
