#include "model/world/idle_cost.hpp"

#include <algorithm>

namespace locklab {
namespace {

constexpr int kMostIdleSteps = 2'000;

// Each draw gives the low end of its range, or the high end.
struct ExtremeTimeline : KnownTimeline {
  std::int64_t draw(std::int64_t low, std::int64_t high) override { return high_draws ? high : low; }
  bool high_draws = false;
};

std::optional<IdleCost> serve_lone_newcomer(ModelContext& context, bool high_draws, bool slow_messages) {
  ExtremeTimeline time;
  time.high_draws = high_draws;
  World world(context, time);
  const auto time_of = [&](const Option& option) {
    const std::optional<Moment> due = slow_messages && option.latest ? option.latest : option.earliest;
    return std::max(time.at(), KnownTimeline::instant(due.value_or(Moment{})));
  };
  Properties violated = world.apply({Move::recovery}, time);
  std::vector<Option> options;
  Millis waited{};
  for (int step = 0; step < kMostIdleSteps && violated.empty(); ++step) {
    if (world.phase() == Phase::served) return IdleCost{world.newcomers_effort(), waited};
    world.enabled(options);
    std::erase_if(options, is_optional);
    if (options.empty()) break;
    const Option next = std::ranges::min(options, {}, time_of);
    time.move_to(time_of(next));
    if (world.somebody_wants_lock()) waited = time.at().time_since_epoch();
    violated = world.apply(next.choice, time);
  }
  return std::nullopt;
}

}  // namespace

std::optional<IdleCost> measure_idle_cost(const Design& design, const Scenario& scenario) {
  if (!scenario.recovery || !scenario.properties.has(Property::stuck)) return std::nullopt;
  Scenario idle = scenario;
  idle.recovery.reset();
  idle.properties = {Property::stuck};
  ModelContext context(design, idle);
  context.idle_cost = IdleCost{.effort = {kMostIdleSteps, kMostIdleSteps}};
  IdleCost most;
  for (const bool high_draws : {false, true}) {
    for (const bool slow_messages : {false, true}) {
      std::optional<IdleCost> cost;
      try {
        cost = serve_lone_newcomer(context, high_draws, slow_messages);
      } catch (const DesignMistake&) {
        return std::nullopt;  // the search will tell it, with its run
      }
      if (!cost) return std::nullopt;
      most = {{std::max(most.effort.setbacks, cost->effort.setbacks),
               std::max(most.effort.calls, cost->effort.calls)},
              std::max(most.time, cost->time)};
    }
  }
  return most;
}

}  // namespace locklab
