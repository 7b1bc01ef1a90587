#include "sim/liveness/lasso.hpp"

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "model/lua/programs/merged_programs.hpp"
#include "model/support/unrepresentable.hpp"
#include "sim/check/registry.hpp"
#include "sim/liveness/snapshot.hpp"

namespace locklab {
namespace {

constexpr Millis kCentury = std::chrono::hours{24 * 365 * 100};
constexpr std::array kComparableValues{Values::open_times_and_tokens, Values::open_times,
                                       Values::exact_comparable};

std::span<const TimedChoice> path_of(const Execution& lasso) {
  return std::span(lasso.choices).first(lasso.loop.value_or(Loop{}).first_choice);
}
std::span<const TimedChoice> turn_of(const Execution& lasso) {
  return std::span(lasso.choices).subspan(path_of(lasso).size());
}

// Takes the loop once more, from now. Gives whether it could, with no progress and somebody waiting.
bool take_turn(Run& run, const Execution& lasso) {
  const Millis shift = run.now() - path_of(lasso).back().at;
  bool waits = false;
  for (const TimedChoice& step : turn_of(lasso)) {
    if (!run.take_all({&step, 1}, shift) || !run.world().awaited() || run.world().makes_progress())
      return false;
    waits = waits || run.world().keeps_waiting();
  }
  return waits;
}

// Work ends, however long others have to poll for that.
bool is_at_work(const World& world) {
  return world.any_client([](const ClientView& client) {
    return !client.holds().empty() &&
           client.any_slot([&](std::size_t slot) { return client.wait_of(slot) == Wait::working; });
  });
}

enum class Future : std::uint8_t { repeats, differs, serves };

// Whether the waiter is soon served, or somebody makes progress.
bool moves_on(Run& run, const Pace& pace, std::size_t most_steps) {
  Pacer pacer(run, pace);
  for (std::size_t step = 0; step < most_steps && pacer.step(); ++step) {
    if (!run.world().awaited() || run.world().makes_progress()) return true;
  }
  return false;
}

// With a pace, it tells a loop that only waits for some time to come from others that do not repeat.
Future future_of(ModelContext& context, const Execution& lasso, const Pace* pace) {
  constexpr int kFarther = 8;
  const auto snapshot = [&](const Run& run) { return Snapshot(run, context.approximation.renames_tokens); };
  Run run(context, nullptr, setup_dice(lasso.choices));
  if (!run.take_all(path_of(lasso))) return Future::differs;
  const Snapshot start = snapshot(run);
  if (!take_turn(run, lasso)) return Future::differs;
  const Snapshot again = snapshot(run);
  const std::optional<Snapshot::Moving> moving = start.repeated_in(again);
  if (!moving) return Future::differs;
  const Millis period = again.at() - start.at();

  std::vector<bool> first_answers;
  for (Millis ahead{}; ahead < kFarther * kCentury; ahead = std::max(period, kFarther * ahead)) {
    again.restore(run, *moving, ahead);
    const Snapshot before = snapshot(run);
    std::vector<bool> answers;
    run.list_comparisons(&answers);
    const bool turned = take_turn(run, lasso);
    run.list_comparisons(nullptr);
    const auto moved = turned ? before.repeated_in(snapshot(run)) : std::nullopt;
    if (ahead == Millis{0}) first_answers = answers;
    if (moved && answers == first_answers && (ahead > Millis{0} || moved == moving)) continue;
    again.restore(run, *moving, ahead);
    const bool serves =
        pace != nullptr && moves_on(run, *pace, kFarther * turn_of(lasso).size()) && run.violated().empty();
    return serves ? Future::serves : Future::differs;
  }
  return Future::repeats;
}

// The states that a run has been in, and the loops that it may thereby have closed.
class Visits {
 public:
  // Each loop that is given out is taken to cost a proof, of as many steps as the run has.
  explicit Visits(std::size_t steps_for_proofs) : steps_left_(static_cast<std::int64_t>(steps_for_proofs)) {}

  void clear() { by_state_.clear(); }

  // `step` is the length of the run, and `steps` that of its part which has been visited.
  std::optional<Loop> visit(Snapshot state, std::size_t step, std::size_t steps) {
    constexpr std::size_t kKept = 4;
    auto& [earlier, next_proof] = by_state_[state.key()];
    std::optional<Loop> loop;
    for (const Visit& it : earlier) {
      if (steps >= next_proof && steps_left_ > 0 && it.state.repeated_in(state))
        loop = {it.step, state.at() - it.state.at()};
    }
    if (loop) {
      next_proof = 2 * steps;
      steps_left_ -= static_cast<std::int64_t>(step);
    }
    if (earlier.size() == kKept) earlier.pop_front();
    earlier.push_back({step, std::move(state)});
    return loop;
  }

 private:
  struct Visit {
    std::size_t step;
    Snapshot state;
  };
  struct Latest {
    std::deque<Visit> visits;
    // A wait for a deadline looks like a loop at every turn, so the tries at a proof are spaced out.
    std::size_t next_proof = 0;
  };

  std::unordered_map<std::string, Latest> by_state_;
  std::int64_t steps_left_;
};

// A new state of a process takes far longer to reach than a step does, and more so as the process grows.
class ProgramBudget {
 public:
  bool covers(const World& world, MergedPrograms& programs) {
    constexpr std::size_t kMostPrograms = 4'000;
    constexpr std::size_t kMostGrowth = 8 << 10;
    for (std::size_t place = 0; place < world.clients(); ++place) {
      const std::uint32_t program = world.client(static_cast<ClientId>(place)).program().node;
      if (program == 0 || !seen_.insert(program).second) continue;
      const std::size_t size = programs.size(program);
      smallest_ = std::min(smallest_, size);
      if (size - smallest_ > kMostGrowth) return false;
    }
    return seen_.size() < kMostPrograms;
  }

 private:
  std::unordered_set<std::uint32_t> seen_;
  std::size_t smallest_ = SIZE_MAX;
};

}  // namespace

// A context whose processes are one state if they are alike.
struct LassoSearch::ComparableContext {
  ComparableContext(const Design& design, const ModelContext& exact, Values values,
                    const Estimates& estimates)
      : compiled(design, values, estimates),
        programs(compiled, exact.scenario, registry, exact.sights),
        context(design, programs, exact.scenario, seeing(exact.approximation)) {}

  [[nodiscard]] Approximation seeing(Approximation approximation) const {
    approximation.open_times = compiled.opens_times();
    approximation.renames_tokens = compiled.renames_tokens();
    approximation.estimates = compiled.estimates;
    return approximation;
  }

  CompiledDesign compiled;
  checking::Registry registry;
  MergedPrograms programs;
  ModelContext context;
};

LassoSearch::LassoSearch(const Design& design, const Scenario& scenario, Approximation waits)
    : design_(design), exact_(design, scenario, std::move(waits)) {}

LassoSearch::~LassoSearch() = default;

// The answer is the default one if the design's code fails in every context.
template <class Answer>
Answer LassoSearch::in_comparable_context(const std::function<Answer(ComparableContext&)>& question) {
  constexpr std::size_t kMostBytes = 16 << 20;
  for (std::size_t place = 0; place < contexts_.size();) {
    std::unique_ptr<ComparableContext>& it = contexts_.at(place);
    if (!it || it->registry.bytes() > kMostBytes || it->compiled.estimates.refined != estimates_.refined)
      it = std::make_unique<ComparableContext>(design_, exact_, kComparableValues.at(place), estimates_);
    try {
      return question(*it);
    } catch (const Unrepresentable& refusal) {
      if (!refusal.estimate || !estimates_.refined.insert(refusal.estimate).second) ++place;
    } catch (const DesignMistake&) {
      ++place;
    }
  }
  return {};
}

bool LassoSearch::repeats(const Execution& lasso) {
  if (!begins_to_repeat(lasso)) return false;
  return turn_of(lasso).empty() || in_comparable_context<bool>([&](ComparableContext& it) {
           return future_of(it.context, lasso, nullptr) == Future::repeats;
         });
}

// In Lua states that merge nothing.
bool LassoSearch::begins_to_repeat(const Execution& lasso) {
  constexpr int kExactTurns = 3;
  if (!lasso.loop || path_of(lasso).empty()) return false;
  if (lasso.loop->period != lasso.choices.back().at - path_of(lasso).back().at) return false;
  exact_.programs.trim();
  Run run(exact_, nullptr, setup_dice(lasso.choices));
  if (!run.take_all(path_of(lasso))) return false;
  if (turn_of(lasso).empty()) return run.world().is_deadlocked(run.options());
  for (int turn = 0; turn < kExactTurns; ++turn) {
    if (!take_turn(run, lasso)) return false;
  }
  return true;
}

bool LassoSearch::is_fair(const Execution& lasso, Pace pace) {
  constexpr std::size_t kFairSteps = 4'000;
  if (std::ranges::all_of(turn_of(lasso), [](const TimedChoice& step) { return step.draws.empty(); }))
    return true;
  Run run(exact_, nullptr, setup_dice(lasso.choices));
  run.take_all(path_of(lasso));
  const std::size_t draws_before = run.fair_draws();
  run.take_all(turn_of(lasso));
  if (run.fair_draws() == draws_before) return true;
  pace.draws = Pace::Draws::varied;
  return !moves_on(run, pace, kFairSteps);
}

LassoSearch::Outcome LassoSearch::find(const Schedule& path, const Pace& pace, std::size_t most_steps) {
  const auto found = in_comparable_context<std::optional<Outcome>>(
      [&](ComparableContext& it) { return std::optional(find_on(it, path, pace, most_steps)); });
  return found.value_or(Outcome{.undecided = true, .steps = most_steps});
}

LassoSearch::Outcome LassoSearch::find_on(ComparableContext& comparable, const Schedule& path,
                                          const Pace& pace, std::size_t most_steps) {
  constexpr std::size_t kProofStepsEach = 16;
  ModelContext& context = comparable.context;
  Run run(context, nullptr, setup_dice(path));
  const std::optional<Property> property = run.take_all(path) ? run.world().awaited() : std::nullopt;
  if (!property) return {};
  Pacer pacer(run, pace);
  Visits visits(kProofStepsEach * (most_steps + path.size()));
  ProgramBudget budget;
  for (std::size_t steps = 0; steps < most_steps && budget.covers(run.world(), comparable.programs);
       ++steps) {
    const std::size_t step = run.schedule().size();
    if (run.violated().has(*property)) return {.violation = Execution{run.schedule()}, .steps = steps};
    if (run.world().is_deadlocked(run.options()))
      return {.violation = Execution{run.schedule(), Loop{step}}, .steps = steps};
    if (run.world().makes_progress()) visits.clear();
    if (const auto loop = visits.visit({run, context.approximation.renames_tokens}, step, steps)) {
      Execution lasso{run.schedule(), loop};
      const Future future = future_of(context, lasso, &pace);
      const bool repeats = future == Future::repeats && begins_to_repeat(lasso);
      if (repeats && is_fair(lasso, pace)) return {.violation = std::move(lasso), .steps = steps};
      if (repeats || future == Future::serves) return {.steps = steps};
    }
    if (!pacer.step() || (!run.world().awaited() && !run.violated().has(*property))) return {.steps = steps};
  }
  return {.undecided = !is_at_work(run.world()), .steps = most_steps};
}

}  // namespace locklab
