// What a design's source shows about its use of the stock and of the lease, on every path, run or not.
#pragma once
#include <cstdint>

#include "model/spec/design.hpp"

namespace locklab {

// Whether the design or its harness can see or change the stock. If not, at most locklab's own purchase()
// does. It errs only toward yes.
bool handles_stock(const Design& design);

enum class LeaseUse : std::uint8_t {
  none,
  unclear,  // it names a `ttl` or a `retry`, which may be one of its own
  read,     // lock.ttl, lock.retry or a ZooKeeper session
};
LeaseUse lease_use(const Design& design);

}  // namespace locklab
