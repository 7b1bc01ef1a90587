// Bounds on the functions of Lua 5.4's library that loop inside C, where no instruction is counted.
#pragma once

struct lua_State;

namespace locklab {

// Replaces them with ones that first charge their work to the Host's count of instructions.
void meter_libraries(lua_State* lua);

}  // namespace locklab
