// How long a design's lock outlives a holder that is silent. The design need not take that from the lease.
#pragma once
#include "model/spec/design.hpp"

namespace locklab {

// The longest TTL of a key that a holder has as it enters, and changes again as it releases. Failing that, of
// any that it has then; failing that, the longest time that the design is known to use. `scenario` is fitted.
Millis lock_lifetime(const Design& design, Scenario scenario);

}  // namespace locklab
