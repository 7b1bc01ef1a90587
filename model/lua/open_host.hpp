// Open numbers as Lua 5.4 values, and the functions of the host that serve the files named open_*.lua.
//
// An open number is a table that holds its seal. The hook sees to it that a design cannot tell it from a
// number.
#pragma once
#include "model/open/arithmetic.hpp"

struct lua_State;

namespace locklab {

// To the table on top of the stack.
void add_open_functions(lua_State* lua);

// A place in a text is one too, but has no seal.
bool is_open_number(lua_State* lua, int at);
// Of a plain number, or of an open one with a seal.
Number number_at(lua_State* lua, int at);
void push_number(lua_State* lua, const Number& number);
// On behalf of the design's last line.
Arithmetic arithmetic_of(lua_State* lua);

}  // namespace locklab
