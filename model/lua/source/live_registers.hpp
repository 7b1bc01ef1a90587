// Which registers of a waiting Lua frame can still matter. Two frames that agree on those behave alike,
// whatever stale values the others hold.
#pragma once
#include <bitset>
#include <vector>

#include "model/lua/source/bytecode.hpp"

namespace locklab {

using Registers = std::bitset<256>;

struct FrameShape {
  Registers live;       // may be read after the instruction returns
  Registers inspected;  // the live ones that may be used for more than `t[k] = v` and `#t`
  Registers captured;   // some closure of this function may share it
};

// By the address of the instruction in which the frame waits. Adds those of the code that came after the
// last call.
void add_frame_shapes(const Code& code, std::vector<FrameShape>& shapes);

}  // namespace locklab
