// Stops a script that would run for too long, with a DesignMistake.
#pragma once

struct lua_State;

namespace locklab::lua51 {

void bound_instructions(lua_State* lua);

// Library functions loop in C, where no instruction is counted. This makes each pay in
// advance for the most steps that it could take.
void bound_libraries(lua_State* lua);

}  // namespace locklab::lua51
