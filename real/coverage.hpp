// Which faults replay on real servers. One that does not is refused by name, never skipped.
#pragma once
#include "model/choice.hpp"
#include "model/vocabulary.hpp"

namespace locklab {

bool replays_for_real(Fault fault);
// Whether every fault that struck does.
bool replays_for_real(const Schedule& schedule);

// Each throws an InputError that names the faults which do not replay.
void require_real_replay(Faults faults);
void require_real_replay(const Schedule& schedule);

}  // namespace locklab
