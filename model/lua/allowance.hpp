// A count of Lua instructions that all the searches of one design share. One thread may use it at a time.
#pragma once
#include <cstdint>
#include <memory>

namespace locklab {

using Allowance = std::shared_ptr<std::int64_t>;  // null for no limit

struct OutOfInstructions {};

inline void spend(const Allowance& allowance, std::int64_t instructions) {
  if (allowance && (*allowance -= instructions) < 0) throw OutOfInstructions{};
}

}  // namespace locklab
