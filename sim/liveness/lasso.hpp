// Counterexamples to liveness at known times: a path, and a loop that repeats for ever while time passes.
//
// A loop counts once the state has come back, with every moment either fixed or later by one period, and a
// turn in the far future compares all moments as the first did. Clock readings stay symbolic here, so each
// such comparison is linear in the number of turns, and the turns between go alike too. For a design that
// needs exact readings, the turns that are tried, from the second to one a century later, are the evidence.
#pragma once
#include <array>
#include <memory>

#include "model/trace/trace.hpp"
#include "sim/liveness/pace.hpp"

namespace locklab {

struct Execution {
  Schedule choices;
  std::optional<Loop> loop;
};

class LassoSearch {
 public:
  struct Outcome {
    std::optional<Execution> violation;  // with no loop, if a step violated no-progress by itself
    bool undecided = false;              // nobody was served, and no loop was found
    std::size_t steps = 0;
  };

  // Of `waits`, only what it adds to the world counts. The design must outlive the search.
  LassoSearch(const Design& design, const Scenario& scenario, Approximation waits = {});
  ~LassoSearch();
  LassoSearch(const LassoSearch&) = delete;
  LassoSearch& operator=(const LassoSearch&) = delete;

  // Goes on from `path`, which has begun a test of liveness.
  Outcome find(const Schedule& path, const Pace& pace, std::size_t most_steps);

  // Whether the choices can be taken, and their loop keeps somebody waiting for ever.
  bool repeats(const Execution& lasso);
  // Whether it does so with no need of unlucky draws: at this pace, nobody is served when they vary.
  bool is_fair(const Execution& lasso, Pace pace);

 private:
  struct ComparableContext;

  template <class Answer>
  Answer in_comparable_context(const std::function<Answer(ComparableContext&)>& question);
  bool begins_to_repeat(const Execution& lasso);
  Outcome find_on(ComparableContext& comparable, const Schedule& path, const Pace& pace,
                  std::size_t most_steps);

  const Design& design_;
  ModelContext exact_;
  Estimates estimates_{Estimates::Level::unused};  // so that a loop may count what nothing depends on
  std::array<std::unique_ptr<ComparableContext>, 3> contexts_;  // from the most symbolic to the least
};

}  // namespace locklab
