// What can make or repeat a run. The tables of faults and of properties say which of them has each.
#pragma once
#include <cstdint>

#include "model/support/enum_set.hpp"

namespace locklab {

enum class Driver : std::uint8_t {
  model,        // check, test, and all that is built on them
  real_replay,  // --real
  script,       // --script
  probe,
  stress,
};

using Drivers = EnumSet<Driver>;

}  // namespace locklab
