// Small lock designs and scenarios, put together by chance from the parts that real locks are made of.
// Many are broken, some only by a millisecond.
#pragma once
#include <cstdint>
#include <string>

#include "model/scenario.hpp"

namespace locklab::testing {

struct Invention {
  std::string source;
  Settings flags;
};

Invention invent(std::uint64_t seed);

}  // namespace locklab::testing
