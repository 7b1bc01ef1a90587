#include "sim/survey/thresholds.hpp"

#include <algorithm>
#include <cmath>

#include "sim/run/run.hpp"

namespace locklab {
namespace {

constexpr ClientId kHolder{0};
constexpr ClientId kRival{1};

// The holder takes so many steps, and then the rival. Both are then paused.
struct PausePoint {
  std::size_t holder_steps = 0;
  std::size_t rival_steps = 0;
};

// What was done and by which line, with no times and no values.
using Behaviour = std::vector<std::size_t>;

class BehaviourRecorder final : public Observer {
 public:
  void see(const Event& event) override {
    using namespace event;
    if (const auto* slept = std::get_if<Slept>(&event.what)) sleeps.insert(slept->duration);
    entered = entered || std::holds_alternative<Entered>(event.what);
    if (std::holds_alternative<KeyExpired>(event.what)) return;
    behaviour.push_back(event.what.index());
    std::visit(
        [this](const auto& what) {
          if constexpr (requires { what.line; }) behaviour.push_back(what.line);
        },
        event.what);
  }

  Behaviour behaviour;
  std::set<Millis> sleeps;
  bool entered = false;
};

// Takes the client's earliest step, unless that comes after `until`.
bool step_client(Run& run, ClientId client, Instant until) {
  const Option* next = nullptr;
  for (const Option& option : run.options()) {
    if (!is_thread_move(option.choice.move) || option.choice.thread.client != client) continue;
    if (next == nullptr || run.earliest(option) < run.earliest(*next)) next = &option;
  }
  if (next == nullptr || run.earliest(*next) > std::min(until, run.deadline())) return false;
  run.take(next->choice, run.earliest(*next));
  return true;
}

void take_if_allowed(Run& run, const Choice& choice, Instant at) {
  if (run.allows(choice, at)) run.take(choice, at);
}

Scenario two_rivals(Scenario scenario) {
  scenario.clients = scenario.budget = 2;
  scenario.threads = scenario.rounds = scenario.products = scenario.users = scenario.holders = 1;
  scenario.faults = {Fault::pause};
  scenario.properties = {Property::double_hold};
  scenario.recovery.reset();
  return scenario.with_stock(scenario.stocks().front());
}

class ThresholdSearch {
 public:
  ThresholdSearch(const Design& design, const Scenario& scenario)
      : context_(design, two_rivals(scenario)),
        most_steps_(24 + 8 * static_cast<std::size_t>(scenario.nodes)) {}

  std::set<Millis> run() {
    for (const PausePoint point : pause_points()) {
      point_ = point;
      bisect(Millis{0}, after_pause(Millis{0}), kFarthestJump, after_pause(kFarthestJump));
    }
    std::set<Millis> thresholds;
    for (const Millis change : ages_) {
      // `>` acts a millisecond after its threshold, as a TTL does, and `>=` at it.
      const Millis threshold = change.count() % 10 == 0 ? change : change - Millis{1};
      if (!recorder_.sleeps.contains(change) && threshold > Millis{0}) thresholds.insert(threshold);
    }
    return thresholds;
  }

 private:
  static constexpr int kMostPauses = 800;
  static constexpr std::size_t kMostRivalSteps = 12;

  std::vector<PausePoint> pause_points() {
    std::vector<PausePoint> points;
    std::size_t inside = 0;
    try {
      Run run(context_, &recorder_);
      recorder_.entered = false;
      while (points.size() < most_steps_ && step_client(run, kHolder, Instant::max())) {
        points.push_back({points.size() + 1});
        if (recorder_.entered && inside == 0) inside = points.size();
      }
    } catch (const DesignMistake&) {
      return {};  // the search will tell it
    }
    for (std::size_t steps = 1; inside > 0 && steps <= kMostRivalSteps; ++steps)
      points.push_back({inside, steps});
    return points;
  }

  Behaviour after_pause(Millis length) {
    ++pauses_;
    recorder_.behaviour.clear();
    context_.programs.trim();
    try {
      Run run(context_, &recorder_);
      advance(run, kHolder, point_.holder_steps, Instant::max());
      take_if_allowed(run, {Move::pause, {kHolder}}, run.now());
      advance(run, kRival, point_.rival_steps, run.now());
      take_if_allowed(run, {Move::pause, {kRival}}, run.now());
      head_starts_.clear();
      for (const TimedChoice& choice : run.schedule()) head_starts_.insert(run.now() - choice.at);
      const Instant end = run.now() + length;
      for (std::size_t step = 0; step < most_steps_ && run.deadline() < end; ++step)
        run.take(run.most_urgent()->choice, run.deadline());
      for (const ClientId client : {kRival, kHolder}) {
        take_if_allowed(run, {Move::resume, {client}}, end);
        if (client == kRival) take_if_allowed(run, {Move::arrive, {client}}, end);
        advance(run, client, most_steps_, end);
      }
    } catch (const DesignMistake&) {
      return {};  // a behaviour like any other, since the scenario may have no pause
    }
    return recorder_.behaviour;
  }

  static void advance(Run& run, ClientId client, std::size_t steps, Instant until) {
    while (steps-- > 0 && step_client(run, client, until)) {
    }
  }

  // Most changes show at many points, so the known ones are tried first.
  [[nodiscard]] Millis split(Millis low, Millis high) const {
    if (const auto known = changes_.upper_bound(low); known != changes_.end() && *known <= high)
      return *known == high ? high - Millis{1} : *known;
    if (high <= 4 * (low + Millis{1})) return low + (high - low) / 2;
    return Millis{
        std::llround(std::sqrt(static_cast<double>(low.count() + 1) * static_cast<double>(high.count())))};
  }

  void bisect(Millis low, const Behaviour& at_low, Millis high, const Behaviour& at_high) {
    if (at_low == at_high || pauses_ > kMostPauses) return;
    if (high - low == Millis{1}) {
      // What was written before a sleep is that much older than the pause.
      const auto explains_it = [&](Millis head_start) {
        return head_start > Millis{0} &&
               (ages_.contains(high + head_start) || ages_.contains(high + head_start - Millis{1}));
      };
      if (std::ranges::none_of(head_starts_, explains_it)) ages_.insert(high);
      changes_.insert(high);
      return;
    }
    const Millis middle = split(low, high);
    const Behaviour at_middle = after_pause(middle);
    bisect(low, at_low, middle, at_middle);
    bisect(middle, at_middle, high, at_high);
  }

  ModelContext context_;
  std::size_t most_steps_;
  BehaviourRecorder recorder_;
  PausePoint point_;
  int pauses_ = 0;
  std::set<Millis> changes_;      // a pause of this length is followed by other behaviour than a shorter one
  std::set<Millis> ages_;         // those of them that no other explains
  std::set<Millis> head_starts_;  // how long before the pause the steps were taken
};

}  // namespace

std::set<Millis> find_thresholds(const Design& design, const Scenario& scenario) {
  return ThresholdSearch(design, scenario).run();
}

}  // namespace locklab
