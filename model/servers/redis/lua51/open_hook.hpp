// Does for a script's instructions what they cannot do themselves with open numbers and symbols.
#pragma once
#include <optional>
#include <span>

#include "model/servers/redis/lua51/listing.hpp"
#include "model/servers/redis/lua51/open_values.hpp"
#include "model/support/embedded.hpp"

namespace locklab::lua51 {

struct OpenHook {
  Listing listing;
  OpenValues* values = nullptr;  // of the run in progress

  // A hook cannot replace an instruction. So it changes the operands, and before the next one puts them back
  // and the result right.
  std::vector<int> changed;
  std::optional<std::pair<int, double>> result;

  // Call it once the instructions are bounded. The hook must then stay where it is.
  void install(lua_State* lua);
};

// Null in a run at known times.
OpenValues* open_values(lua_State* lua);

// Puts guards on the library's functions. `files` are open_patterns.lua and open_library.lua.
void guard_library(lua_State* lua, std::span<const EmbeddedFile> files);

}  // namespace locklab::lua51
