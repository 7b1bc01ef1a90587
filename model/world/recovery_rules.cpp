// The test of stuck under --recovery: when its time runs, and what counts against the one newcomer.
#include "model/world/transition.hpp"

namespace locklab {

void Transition::time_recovery(Move move) {
  const bool busy = !state_.monitors().double_hold.holds.empty() || state_.any_process(Trait::cut_off);
  std::optional<Moment>& recovered_at = stuck().recovered_at;
  if (state_.phase != Phase::open || !state_.calm() || busy) {
    recovered_at.reset();
  } else if (!recovered_at || fault_of(move) || left_) {
    recovered_at = time_.now() + scenario_.recovery.value_or(Millis{});
  }
}

void Transition::note_effort(ThreadId id, Effort more) {
  if (state_.phase != Phase::recovery || !is_newcomer(id.client) || !process(id.client).wants_lock()) return;
  // A thread that has no part in getting the lock, such as a heartbeat, delays nothing.
  const bool has_part = thread(id).want != Want::nothing || (more.calls > 0 && call_of(id).acquiring);
  if (stuck().is_late() || !has_part) return;
  if (stuck().add_effort(more, context_.idle_cost.value_or(IdleCost{}), scenario_.nodes))
    turn_newcomer_away();
}

void Transition::turn_newcomer_away() {
  if (state_.phase != Phase::recovery || stuck().is_late()) return;
  stuck().find_late(time_.now(), context_.idle_cost.value_or(IdleCost{}));
  if (!state_.any_process(Trait::wants_lock, scenario_.clients)) judge_late_newcomer();
}

void Transition::judge_late_newcomer() {
  if (state_.phase != Phase::recovery || !stuck().is_late()) return;
  state_.phase = Phase::served;
  violated_.add(Property::stuck);
  if (recorder_ != nullptr)
    recorder_->tell_violation({.property = Property::stuck, .thread = newcomer(), .late = true});
}

}  // namespace locklab
