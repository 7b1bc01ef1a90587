// Puts a schedule that may violate a property to the test, at known times and in Lua states that merge
// nothing.
#pragma once
#include "sim/liveness/lasso.hpp"
#include "sim/run/shrink.hpp"

namespace locklab {

// A schedule, and how the run goes on if it then awaits the property.
struct Suspect {
  Schedule schedule;
  Pace pace;
  std::size_t most_steps = 0;  // at that pace
  Schedule turn;               // if there is one, it is the loop, with times from the end of the schedule

  [[nodiscard]] Schedule with_turn() const;
};

class Trial {
 public:
  struct Outcome {
    std::optional<Execution> violation;
    Candidate followed;      // the schedule as it could be followed, with the cost of the whole violation
    bool undecided = false;  // see LassoSearch
    std::size_t steps = 0;   // what it cost to find out
  };

  // The design must outlive it.
  Trial(const Design& design, const Scenario& scenario, const Approximation& waits = {})
      : context_(design, scenario, waits), lassos_(design, scenario, waits) {}

  // Throws DesignMistake.
  Outcome run(const Suspect& suspect, Property property, Run::Usual usual = Run::Usual::by_chance);

  // The suspect must violate `property`, and so does the result. The work is bounded. Clients are renamed in
  // the order in which they arrive. Servers go their usual way, if the violation allows it.
  Suspect shrink(Suspect suspect, Property property);

  ModelContext& context() { return context_; }

 private:
  LassoSearch::Outcome go_on(const Run& run, const Suspect& suspect);

  ModelContext context_;
  LassoSearch lassos_;
};

}  // namespace locklab
