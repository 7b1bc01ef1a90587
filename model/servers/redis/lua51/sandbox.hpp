// What a script can see: the part of Redis's Lua that gives the same result on every run.
//
// A name that Redis lacks too is a Lua error, as it is there. One that only the model lacks is a
// DesignMistake, since any reply would differ from a real server's.
#pragma once
#include <string_view>
#include "model/support/diagnostic.hpp"

struct lua_State;

namespace locklab::lua51 {

void open_standard_libraries(lua_State* lua);

// Code that is compiled after this sees the globals and the libraries through read-only views.
void seal_globals(lua_State* lua);

// A view cannot stand in for its table in raw access, so this stops a script whose value at `index` is one.
void refuse_view(lua_State* lua, int index = 1);

// Pushes what tostring gives. Throws DesignMistake where that would be an address.
void push_as_text(lua_State* lua, int index);

// The line of the script that is running.
int current_line(lua_State* lua);

// Throws a DesignMistake that names that line.
[[noreturn]] void stop_script(lua_State* lua, const Diagnostic& cause);

}  // namespace locklab::lua51
