// Stops a script that would run for too long, with a DesignMistake.
#pragma once
#include <cstdint>

struct lua_Debug;
struct lua_State;

namespace locklab::lua51 {

// What a run has used. It lives in the Lua state, and is put back with it.
struct Meter {
  int instructions = 0;
  double library_steps = 0;

  // In instructions of client code, which are slower.
  [[nodiscard]] std::int64_t effort() const {
    return instructions / 4 + static_cast<std::int64_t>(library_steps / 256);
  }
};

void bound_instructions(lua_State* lua);
// Its hook, for one that takes its place.
void count_instructions(lua_State* lua, lua_Debug* event);

// Library functions loop in C, where no instruction is counted. This makes each pay in
// advance for the most steps that it could take.
const Meter* bound_libraries(lua_State* lua);

}  // namespace locklab::lua51
