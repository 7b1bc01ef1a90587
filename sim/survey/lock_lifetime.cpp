#include "sim/survey/lock_lifetime.hpp"

#include <map>

#include "model/support/overloaded.hpp"
#include "sim/random/sampling.hpp"

namespace locklab {
namespace {

// Of runs with one request.
class LifetimeRecorder final : public Observer {
 public:
  void see(const Event& happened) override {
    using namespace event;
    std::visit(Overloaded{
                   [&](const Arrived&) {
                     ttls_.clear();
                     stage_ = Stage::acquiring;
                   },
                   [&](const Entered&) { note_entry(); },
                   [&](const Left&) { stage_ = Stage::releasing; },
                   [&](const KeyChanged& it) { note_change(it, happened.at); },
                   [](const auto&) {},
               },
               happened.what);
  }

  [[nodiscard]] Millis longest() const { return released_ > Millis{0} ? released_ : held_; }

 private:
  enum class Stage : std::uint8_t { acquiring, inside, releasing };

  void note_entry() {
    stage_ = Stage::inside;
    for (const auto& [key, ttl] : ttls_) held_ = std::max(held_, ttl);
  }

  void note_change(const event::KeyChanged& change, Instant at) {
    if (stage_ == Stage::acquiring) ttls_[change.key] = change.expires.value_or(at) - at;
    if (stage_ == Stage::releasing) released_ = std::max(released_, ttls_[change.key]);
  }

  Stage stage_{};
  std::map<std::string, Millis> ttls_;
  Millis held_{};
  Millis released_{};
};

}  // namespace

Millis lock_lifetime(const Design& design, Scenario scenario) {
  constexpr std::uint64_t kRuns = 8;
  constexpr std::int64_t kInstructions = 10'000'000;
  scenario.clients = scenario.threads = scenario.rounds = 1;
  scenario.faults = {};
  LifetimeRecorder recorder;
  sample_runs(with_allowance(design, kInstructions), scenario, kRuns, recorder, [] { return true; });
  if (recorder.longest() > Millis{0}) return recorder.longest();
  return scenario.durations.empty() ? scenario.lease : std::max(scenario.lease, scenario.durations.front());
}

}  // namespace locklab
