// What does not replay on real servers: a server's clock that runs fast or slow, and any fault whose row of
// the table lacks Driver::real_replay. It is refused by name, never skipped.
#pragma once
#include "model/trace/trace.hpp"

namespace locklab {

// The run needs another kind of server than the one that was started.
struct Unreplayable : InputError {
  using InputError::InputError;
};

bool replays_for_real(const Trace& run);

// Each throws an InputError if that may happen.
void require_real_replay(const Scenario& scenario);
void require_real_replay(const Trace& run);
[[noreturn]] void refuse_server_drift();

}  // namespace locklab
