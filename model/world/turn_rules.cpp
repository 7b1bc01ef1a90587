// The test of no-progress: requests come one straight after another, and no fault strikes (docs/world.md).
#include "model/world/transition.hpp"

namespace locklab {

void Transition::take_turns() {
  state_.phase = Phase::turns;
  state_.faults_left = 0;
  state_.next_turn = time_.now();
}

bool Transition::uses_lock(ThreadId id) {
  const Thread& it = thread(id);
  return id.slot < scenario_.threads || it.want != Want::nothing || holds_lock(id) ||
         ((it.calling() || it.wait == Wait::receiving) && call_of(id).releasing);
}

// A request has its turn until it has ended, and so has any worker's use of the lock.
void Transition::pass_turn() {
  bool in_use = state_.next_turn.has_value();
  each_thread([&](ThreadId id) { in_use = in_use || uses_lock(id); });
  if (in_use) return;
  const bool more = std::ranges::any_of(state_.processes(), [](const Process& client) {
    return std::ranges::any_of(client.threads, [](const Thread& slot) { return slot.rounds_left > 0; });
  });
  if (more) {
    state_.next_turn = time_.now();
  } else {
    state_.phase = Phase::served;
  }
}

}  // namespace locklab
