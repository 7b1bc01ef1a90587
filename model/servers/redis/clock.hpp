// A server's wall clock, which may have jumped, and may run fast or slow.
#pragma once
#include "model/support/time.hpp"

namespace locklab {

struct ServerClock {
  Millis skew{};
  Drift drift{};

  static void layout(auto& self, auto& way) { way(self.skew, self.drift); }
  bool operator==(const ServerClock&) const = default;
};

}  // namespace locklab
