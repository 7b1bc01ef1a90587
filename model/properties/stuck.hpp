// stuck: once faults are over, whoever wants the lock gets it in the end. It follows the newcomer who tests
// that.
//
// With Scenario::recovery there is a bound too: once that time is up, a newcomer must get the lock as
// promptly as on an idle system, unless a rival does.
#pragma once
#include <utility>

#include "model/properties/observations.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

// How a request has fared on its way to the lock.
struct Effort {
  int setbacks = 0;  // refusals, sleeps and calls that blocked
  int calls = 0;
  bool operator==(const Effort&) const = default;
};

// The most that a request takes to get the lock on an idle system.
struct IdleCost {
  Effort effort;
  Millis time{};
};

struct Stuck {
  enum class Answer : std::uint8_t { none, refused, granted };

  Answer answer = Answer::none;  // of the newcomer's last acquire()
  Effort effort;
  std::optional<Moment> rivals_until;  // it is late, which only a rival that gets the lock by then excuses
  std::optional<Moment>
      recovered_at;  // while no fault is in progress and nobody is inside: when the time is up

  void see(const observed::Granted& /*granted*/) { answer = Answer::granted; }
  void see(const observed::Refused& /*refused*/) { answer = Answer::refused; }
  Answer take_answer() { return std::exchange(answer, Answer::none); }

  // A loop violates it if no step is progress, and some step keeps somebody waiting.
  static bool is_progress(observed::Step step) { return step.progress; }
  static bool keeps_waiting(observed::Step step, bool somebody_wants_lock) {
    return step.refusal || somebody_wants_lock;
  }

  // Gives whether the newcomer has now taken more than it would on an idle system of so many nodes.
  bool add_effort(Effort more, const IdleCost& idle, int nodes) {
    constexpr int kSpareCallsEachNode = 16;  // to take over from a dead holder may need a few more
    effort = {effort.setbacks + more.setbacks, effort.calls + more.calls};
    return effort.setbacks > idle.effort.setbacks ||
           effort.calls > idle.effort.calls + kSpareCallsEachNode * nodes;
  }

  // A rival that has won the lock already gets as long as that takes on an idle system.
  void find_late(Moment now, const IdleCost& idle) {
    effort = {};
    rivals_until = now + idle.time;
  }
  [[nodiscard]] bool is_late() const { return rivals_until.has_value(); }

  static void layout(auto& self, auto& way) {
    way(self.answer, self.effort.setbacks, self.effort.calls);
    way.moment(self.recovered_at, Timing::not_before);
    way.moment(self.rivals_until, Timing::exact);
  }
  bool operator==(const Stuck&) const = default;
};

}  // namespace locklab
