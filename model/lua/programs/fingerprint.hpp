// All that can still matter in a waiting Lua process, as bytes.
//
// It is no hash: processes with equal fingerprints behave alike, once the symbols of one are renamed to those
// of the other. It covers frames with their program counters, live registers and varargs, and closures,
// upvalues and tables with their aliasing. Functions of the runtime are known by number.
#pragma once
#include <boost/unordered/unordered_flat_map.hpp>
#include <string>
#include <vector>

#include "model/lua/source/live_registers.hpp"
#include "model/support/symbols.hpp"

struct lua_State;

namespace locklab {

struct Fingerprint {
  std::string bytes;
  std::vector<Symbol> symbols;  // as the process knows them, in the order in which `bytes` numbers them
};

using Constants = boost::unordered_flat_map<const void*, int>;

// Numbers what never changes in a runtime that has just been loaded, whose table is at `runtime`.
Constants number_constants(lua_State* lua, int runtime);

Fingerprint take_fingerprint(lua_State* lua, int runtime, const Constants& constants,
                             const FrameShapes& shapes, bool rename_tokens);

}  // namespace locklab
