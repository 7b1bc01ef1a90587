// Which registers of a waiting Lua frame can still matter. Two frames that agree on those behave alike,
// whatever stale values the others hold.
#pragma once
#include <bitset>
#include <memory>
#include <vector>

#include "model/lua/source/bytecode.hpp"

namespace locklab {

using Registers = std::bitset<256>;

struct FrameShape {
  Registers live;       // may be read after the instruction returns
  Registers inspected;  // the live ones that may be used for more than `t[k] = v` and `#t`
  Registers captured;   // some closure of this function may share it
};

// Of the instructions from address `first` on.
std::vector<FrameShape> frame_shapes(const Code& code, int first);

// By the address of the instruction in which the frame waits.
struct FrameShapes {
  std::shared_ptr<const std::vector<FrameShape>> of_runtime;  // too large to copy for each design
  std::vector<FrameShape> of_design;

  const FrameShape& operator[](std::size_t address) const {
    return address < of_runtime->size() ? (*of_runtime)[address] : of_design[address - of_runtime->size()];
  }
};

}  // namespace locklab
