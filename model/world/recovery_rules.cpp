// The bound that --recovery puts on stuck: once the time is up, a newcomer must get the lock as promptly as
// on an idle system, unless a rival does.
#include <algorithm>

#include "model/world/transition.hpp"

namespace locklab {
namespace {

// To take over from a dead holder may need a few more calls than to find the lock free.
constexpr int kSpareCallsEachNode = 16;

}  // namespace

void Transition::time_recovery(Move move) {
  const auto is_busy = [](const Process& process) { return process.cut_off != 0 || !process.holds.empty(); };
  if (state_.phase != Phase::open || !state_.calm() || std::ranges::any_of(state_.processes, is_busy)) {
    state_.recovered_at.reset();
  } else if (!state_.recovered_at || fault_of(move) || left_) {
    state_.recovered_at = time_.now() + scenario_.recovery.value_or(Millis{});
  }
}

void Transition::test_recovery() {
  end_faults(Phase::recovery);
  arrive(newcomer());
}

void Transition::note_effort(ThreadId id, Effort more) {
  if (state_.phase != Phase::recovery || !is_newcomer(id.client) || !process(id.client).wants_lock()) return;
  // A thread that has no part in getting the lock, such as a heartbeat, delays nothing.
  const bool has_part = thread(id).want != Want::nothing || (more.calls > 0 && call_of(id).acquiring);
  if (state_.newcomer.rivals_until || !has_part) return;
  Effort& effort = state_.newcomer.effort;
  effort = {effort.setbacks + more.setbacks, effort.calls + more.calls};
  const Effort idle = context_.idle_cost.value_or(IdleCost{}).effort;
  if (effort.setbacks > idle.setbacks || effort.calls > idle.calls + kSpareCallsEachNode * scenario_.nodes)
    turn_newcomer_away();
}

// A rival that has won the lock already gets as long as that takes on an idle system.
void Transition::turn_newcomer_away() {
  if (state_.phase != Phase::recovery || state_.newcomer.rivals_until) return;
  state_.newcomer.effort = {};
  state_.newcomer.rivals_until = time_.now() + context_.idle_cost.value_or(IdleCost{}).time;
  if (std::ranges::none_of(std::span(state_.processes).first(scenario_.clients), &Process::wants_lock))
    judge_late_newcomer();
}

void Transition::judge_late_newcomer() {
  if (state_.phase != Phase::recovery || !state_.newcomer.rivals_until) return;
  state_.phase = Phase::served;
  violated_.add(Property::stuck);
  if (recorder_ != nullptr)
    recorder_->tell_violation({.property = Property::stuck, .thread = newcomer(), .late = true});
}

}  // namespace locklab
