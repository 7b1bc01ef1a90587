#include "sim/random/sampling.hpp"

#include <algorithm>

#include "model/lua/programs/exact_programs.hpp"
#include "sim/random/random_run.hpp"

namespace locklab {

Design with_allowance(Design design, std::int64_t instructions) {
  design.instructions_left = std::make_shared<std::int64_t>(instructions);
  return design;
}

// NOLINTBEGIN(bugprone-empty-catch)
void sample_runs(const Design& design, Scenario scenario, std::uint64_t runs, Observer& observer,
                 const std::function<bool()>& go_on) {
  constexpr std::uint64_t kSeed = 0;
  constexpr std::uint64_t kLeastRunsEach = 8;
  scenario.properties = {Property::double_hold};
  scenario.recovery.reset();
  const std::vector<int> stocks = scenario.stocks();
  const std::uint64_t runs_each = std::max(kLeastRunsEach, (runs + stocks.size() - 1) / stocks.size());
  const std::unique_ptr<Programs> programs = exact_programs(design, scenario);
  std::optional<ModelContext> context;
  try {
    for (std::uint64_t number = 0; number < runs; ++number) {
      if (number % runs_each == 0)
        context.emplace(design, *programs, scenario.with_stock(stocks[number / runs_each]),
                        Approximation{.oversleeps = Approximation::Oversleep::always});
      context->programs.trim();
      try {
        const Tape tape = tape_of(kSeed, number);
        Run run(*context, &observer, setup_dice(tape));
        play(run, tape, {});
      } catch (const DesignMistake&) {
        // The search tells it, if its own scenario leads there.
      }
      if (!go_on()) return;
    }
  } catch (const OutOfInstructions&) {
    return;
  }
}
// NOLINTEND(bugprone-empty-catch)

}  // namespace locklab
