#include "sim/random_search.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>

#include "sim/random_run.hpp"
#include "sim/retell.hpp"
#include "sim/shrink.hpp"
#include "sim/workers.hpp"

namespace locklab {
namespace {

// Each property's first few violations are shrunk, since one alone may be stuck at a poor minimum.
constexpr std::size_t kShrunkEach = 4;
constexpr std::uint64_t kBatch = 64;

// The choices that show the violation: those of wait_out follow by themselves.
Schedule without_aftermath(Schedule schedule) {
  const auto newcomer = std::ranges::find(schedule, Choice{Move::newcomer}, &TimedChoice::choice);
  if (newcomer != schedule.end()) schedule.erase(newcomer + 1, schedule.end());
  return schedule;
}

class Search {
 public:
  Search(const Design& design, const Scenario& scenario, const SearchOptions& options)
      : design_(design), scenario_(scenario), options_(options) {}

  Result run() {
    const auto start = std::chrono::steady_clock::now();
    run_workers(options_.jobs, stopped_, [this](int) { work(); });
    if (mistaken_run_) {
      const Tape tape = tape_of(options_.seed, *mistaken_run_);
      retell(design_, scenario_, nullptr, [&](Run& run) { play(run, tape); });
      broken("a mistake happens again when its run is retold");
    }
    Result result{.method = Method::test, .design = design_, .scenario = scenario_, .seed = options_.seed};
    for (const Property property : kProperties) {
      if (scenario_.properties.has(property)) result.findings.push_back({property, Verdict::not_found});
    }
    explain(result.findings);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    result.stats = {.runs = done_, .cut_runs = cut_, .seconds = elapsed.count()};
    return result;
  }

 private:
  void work() {
    Stage stage(design_, scenario_);
    const std::unique_ptr<Witness> witness = options_.witness ? options_.witness() : nullptr;
    // Batches are begun in order and always finished, so the first mistake found is the first there is.
    while (!stopped_) {
      const std::uint64_t first = next_.fetch_add(kBatch);
      if (first >= options_.runs) return;
      const std::uint64_t end = std::min(options_.runs, first + kBatch);
      for (std::uint64_t number = first; number < end; ++number) {
        try {
          try_run(stage, witness.get(), number);
        } catch (const DesignMistake&) {
          const std::scoped_lock lock(mutex_);
          mistaken_run_ = std::min(mistaken_run_.value_or(number), number);
          stopped_ = true;
          return;
        }
      }
      const std::scoped_lock lock(mutex_);
      done_ += end - first;
      if (options_.progress) options_.progress(done_);
    }
  }

  void try_run(Stage& stage, Witness* witness, std::uint64_t number) {
    stage.programs.trim();
    if (witness != nullptr) witness->begin();
    Run run(stage, witness);
    if (!play(run, tape_of(options_.seed, number))) ++cut_;
    if (witness != nullptr) witness->end(run.now(), run.violated());
    if (run.violated().empty()) return;
    const std::scoped_lock lock(mutex_);
    for (const Property property : kProperties) {
      if (!run.violated().has(property)) continue;
      std::map<std::uint64_t, Schedule>& first = violations_[property];
      if (first.size() == kShrunkEach && number > first.rbegin()->first) continue;
      first.emplace(number, without_aftermath(run.schedule()));
      if (first.size() > kShrunkEach) first.erase(std::prev(first.end()));
    }
  }

  void explain(std::vector<Finding>& findings) {
    std::atomic<std::size_t> next = 0;
    run_workers(std::min(options_.jobs, static_cast<int>(violations_.size())), stopped_, [&](int) {
      Stage stage(design_, scenario_);
      const std::unique_ptr<Witness> witness = options_.witness ? options_.witness() : nullptr;
      for (std::size_t at = next++; at < findings.size() && !stopped_; at = next++) {
        const Property property = findings[at].property;
        if (!violations_.contains(property)) continue;
        findings[at].verdict = Verdict::violated;
        findings[at].counterexample =
            counterexample(design_, scenario_, simplest(stage, property), property, witness.get());
      }
    });
  }

  Schedule simplest(Stage& stage, Property property) const {
    std::map<Burden, Schedule> shrunk;
    for (const auto& [number, schedule] : violations_.at(property)) {
      Schedule small = shrink(stage, schedule, property);
      shrunk.emplace(burden(stage, small, property), small);
    }
    return shrunk.begin()->second;
  }

  const Design& design_;
  const Scenario& scenario_;
  const SearchOptions& options_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<std::uint64_t> cut_ = 0;
  std::atomic<bool> stopped_ = false;

  std::mutex mutex_;
  std::uint64_t done_ = 0;
  std::optional<std::uint64_t> mistaken_run_;
  std::map<Property, std::map<std::uint64_t, Schedule>> violations_;  // by the number of the run
};

}  // namespace

Result random_search(const Design& design, const Scenario& scenario, const SearchOptions& options) {
  return Search(design, scenario, options).run();
}

}  // namespace locklab
