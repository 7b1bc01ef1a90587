// The last resort against Lua that no count of instructions stops.
#pragma once

namespace locklab {

// From now on, a step of a design that computes for seconds ends the process, with a message and exit code 2.
// It holds in forked children too.
void watch_lua_steps();

}  // namespace locklab
