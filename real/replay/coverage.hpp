// The one thing that does not replay on real servers, a server's clock that runs fast or slow. It is refused
// by name, never skipped.
//
// A real clock rounds to whole milliseconds at its own phase, and the model rounds each TTL by itself.
#pragma once
#include "model/trace/trace.hpp"

namespace locklab {

bool replays_for_real(const Trace& run);

// Each throws an InputError if that may happen.
void require_real_replay(const Scenario& scenario);
void require_real_replay(const Trace& run);
[[noreturn]] void refuse_server_drift();

}  // namespace locklab
