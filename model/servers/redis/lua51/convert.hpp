// Redis's conversions between replies and Lua values. None raises a Lua error.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "model/servers/call.hpp"

struct lua_State;

namespace locklab::lua51 {

// A string or a number; empty for any other value.
std::string_view text_at(lua_State* lua, int index);
void push_text(lua_State* lua, std::string_view text);

// `index` is absolute. Gives the field's type.
int push_raw_field(lua_State* lua, int index, const char* name);

// A status or an error ends at a zero byte, and its line breaks become spaces.
std::string one_line(std::string_view text);

// The same, but line breaks at the end are dropped.
Reply error_line(std::string_view text);

// The whole stack as a command, if it holds only strings and numbers.
std::optional<Words> stack_as_words(lua_State* lua);

void push_reply(lua_State* lua, const Reply& reply);

// Throws DesignMistake if the value is too large or too deep.
Reply pop_reply(lua_State* lua);

}  // namespace locklab::lua51
