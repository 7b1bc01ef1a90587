// What replays on real servers. Anything else is refused by name, never skipped.
#pragma once
#include "model/trace.hpp"

namespace locklab {

bool replays_for_real(Fault fault);
// Whether every fault that struck does, and every call that its events tell of.
bool replays_for_real(const Trace& run);

// Each throws an InputError that names what does not replay.
void require_real_replay(const Scenario& scenario);
void require_real_replay(const Trace& run);
void require_real_replay(const Call& call);
[[noreturn]] void refuse_real_replay(const Event& event);

}  // namespace locklab
