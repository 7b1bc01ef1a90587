#include "sim/random_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>

#include "sim/elapsed.hpp"
#include "sim/random_run.hpp"
#include "sim/retell.hpp"
#include "sim/shrink.hpp"
#include "sim/workers.hpp"

namespace locklab {
namespace {

// Each property's first few violations are shrunk, since one alone may be stuck at a poor minimum.
constexpr std::size_t kShrunkEach = 4;
constexpr std::uint64_t kBatch = 64;

class Sweeper {
 public:
  Sweeper(const Design& design, const Scenario& scenario, const SearchOptions& options)
      : design_(design), scenario_(scenario), options_(options) {}

  Sweep run() {
    const auto start = std::chrono::steady_clock::now();
    run_workers(options_.jobs, stopped_, [this](int) { work(); });
    if (mistaken_run_) {
      const Tape tape = tape_of(options_.seed, *mistaken_run_);
      retell(design_, scenario_, nullptr, [&](Run& run) { play(run, tape); });
      broken("a mistake happens again when its run is retold");
    }
    swept_.stats.seconds = seconds_since(start);
    return swept_;
  }

 private:
  void work() {
    Stage stage(design_, scenario_);
    const std::unique_ptr<Witness> witness = options_.witness ? options_.witness() : nullptr;
    const std::uint64_t runs = options_.shard.share(options_.runs);
    // Batches are begun in order and outlive another's mistake, so the first mistake found is the first there
    // is.
    while (!stopped_) {
      const std::uint64_t first = next_.fetch_add(kBatch);
      if (first >= runs) return;
      Sweep batch;
      for (std::uint64_t nth = first; nth < std::min(runs, first + kBatch) && !asked_to_stop(); ++nth) {
        const std::uint64_t number = options_.shard.piece(nth);
        try {
          try_run(stage, witness.get(), number, batch);
        } catch (const DesignMistake&) {
          const std::scoped_lock lock(mutex_);
          mistaken_run_ = std::min(mistaken_run_.value_or(number), number);
          stopped_ = true;
          return;
        }
      }
      const std::scoped_lock lock(mutex_);
      swept_.add(batch);
      if (options_.progress) options_.progress(swept_.stats.runs);
    }
  }

  bool asked_to_stop() {
    if (!options_.should_stop || !options_.should_stop()) return false;
    stopped_ = true;
    return true;
  }

  void try_run(Stage& stage, Witness* witness, std::uint64_t number, Sweep& batch) const {
    stage.programs.trim();
    if (witness != nullptr) witness->begin();
    Run run(stage, witness);
    if (!play(run, tape_of(options_.seed, number))) ++batch.stats.cut_runs;
    if (witness != nullptr) witness->end(run.now(), run.violated());
    ++batch.stats.runs;
    for (const Property property : kProperties) {
      if (run.violated().has(property)) batch.note(property, number);
    }
  }

  const Design& design_;
  const Scenario& scenario_;
  const SearchOptions& options_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<bool> stopped_ = false;

  std::mutex mutex_;
  Sweep swept_;
  std::optional<std::uint64_t> mistaken_run_;
};

Schedule violating_schedule(Stage& stage, std::uint64_t seed, std::uint64_t number, Property property) {
  Run run(stage);
  play(run, tape_of(seed, number));
  const bool is_liveness = property == Property::stuck || property == Property::no_progress;
  if (run.violated().has(property)) return is_liveness ? run.decided() : run.schedule();
  throw InputError(
      fmt::format("run {} of seed {} does not violate {}, as a shard says: the shard is damaged, "
                  "or another build of locklab made it. Run it again",
                  number, seed, name(property)));
}

Schedule simplest(Stage& stage, std::uint64_t seed, const std::set<std::uint64_t>& runs, Property property) {
  std::map<Burden, Schedule> shrunk;
  for (const std::uint64_t number : runs) {
    Schedule small = shrink(stage, violating_schedule(stage, seed, number, property), property);
    shrunk.emplace(burden(stage, small, property), small);
  }
  return shrunk.begin()->second;
}

}  // namespace

void Sweep::note(Property property, std::uint64_t run) {
  std::set<std::uint64_t>& first = violations[property];
  first.insert(run);
  if (first.size() > kShrunkEach) first.erase(std::prev(first.end()));
}

void Sweep::add(const Sweep& other) {
  stats.runs += other.stats.runs;
  stats.cut_runs += other.stats.cut_runs;
  stats.seconds += other.stats.seconds;
  for (const auto& [property, runs] : other.violations) {
    for (const std::uint64_t run : runs) note(property, run);
  }
}

Sweep sweep(const Design& design, const Scenario& scenario, const SearchOptions& options) {
  return Sweeper(design, scenario, options).run();
}

Result explain(const Design& design, const Scenario& scenario, const SearchOptions& options,
               const Sweep& swept) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.method = Method::test,
                .design = design,
                .scenario = scenario,
                .stats = swept.stats,
                .seed = options.seed};
  std::vector<Finding>& findings = result.findings;
  for (const Property property : kProperties) {
    if (scenario.properties.has(property)) findings.push_back({property, Verdict::not_found});
  }
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> stopped = false;
  run_workers(std::min(options.jobs, static_cast<int>(swept.violations.size())), stopped, [&](int) {
    Stage stage(design, scenario);
    const std::unique_ptr<Witness> witness = options.witness ? options.witness() : nullptr;
    for (std::size_t at = next++; at < findings.size() && !stopped; at = next++) {
      const Property property = findings[at].property;
      if (!swept.violations.contains(property)) continue;
      const Schedule schedule = simplest(stage, options.seed, swept.violations.at(property), property);
      findings[at].verdict = Verdict::violated;
      findings[at].counterexample = counterexample(design, scenario, schedule, property, witness.get());
    }
  });
  result.stats.seconds += seconds_since(start);
  return result;
}

Result random_search(const Design& design, const Scenario& scenario, const SearchOptions& options) {
  return explain(design, scenario, options, sweep(design, scenario, options));
}

}  // namespace locklab
