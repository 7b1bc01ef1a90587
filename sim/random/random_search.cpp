#include "sim/random/random_search.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>

#include "sim/check/contention.hpp"
#include "sim/random/runner.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/record.hpp"
#include "sim/run/workers.hpp"
#include "sim/survey/survey.hpp"

namespace locklab {
namespace {

constexpr std::size_t kUnservedEach = 32;
constexpr std::uint64_t kBatch = 64;

class Sweeper {
 public:
  Sweeper(const Design& design, const Scenario& scenario, const SearchOptions& options)
      : design_(design), scenario_(scenario), options_(options) {}

  Sweep run() {
    const auto start = std::chrono::steady_clock::now();
    run_workers(options_.jobs, stopped_, [this](int) { work(); });
    const std::uint64_t last = last_run_needed();
    if (mistake_ && mistaken_run_ < last) std::rethrow_exception(mistake_);
    // Whether later ones were made depends on the threads.
    for (auto* noted : {&swept_.violations, &swept_.unserved}) {
      for (auto& [property, runs] : *noted) runs.erase(runs.upper_bound(last), runs.end());
    }
    swept_.stats.seconds = seconds_since(start);
    return swept_;
  }

 private:
  void work() {
    const std::uint64_t runs = options_.shard.share(options_.runs);
    // These two need the world itself.
    const bool may_recall = !options_.conformance && !scenario_.recovery;
    Runner runner(design_, scenario_, options_.seed, may_recall ? runs / options_.jobs : 0);
    Properties wanted = scenario_.properties;
    const std::unique_ptr<ConformanceCheck> conformance =
        options_.conformance ? options_.conformance() : nullptr;
    // Batches are begun in order and outlive another's mistake, so the first mistake found is the first there
    // is.
    while (!stopped_) {
      const std::uint64_t first = next_.fetch_add(kBatch);
      if (first >= runs) return;
      Sweep batch;
      for (std::uint64_t nth = first; nth < std::min(runs, first + kBatch) && !asked_to_stop(); ++nth) {
        const std::uint64_t number = options_.shard.piece(nth);
        try {
          try_run(runner, conformance.get(), number, wanted, batch);
        } catch (const MistakenRun&) {
          const std::scoped_lock lock(mutex_);
          if (!mistake_ || number < mistaken_run_) mistake_ = std::current_exception();
          mistaken_run_ = std::min(mistaken_run_, number);
          stopped_ = true;
          return;
        }
      }
      batch.exercised = runner.exercised();
      const std::scoped_lock lock(mutex_);
      swept_.add(batch);
      // This thread's later runs cannot be among the first.
      for (const auto& [property, found] : swept_.violations) {
        if (found.size() == kShrunkEach && *found.rbegin() < options_.shard.piece(first + kBatch))
          wanted.remove(property);
      }
      if (options_.progress) options_.progress(swept_.stats.runs);
      if (last_run_needed() != UINT64_MAX) stopped_ = true;
    }
  }

  [[nodiscard]] std::uint64_t last_run_needed() const {
    if (!options_.ends_when_violated) return UINT64_MAX;
    std::uint64_t last = 0;
    for (const Property property : kProperties) {
      if (!scenario_.properties.has(property)) continue;
      const auto found = swept_.violations.find(property);
      if (found == swept_.violations.end() || found->second.size() < options_.shrunk_each) return UINT64_MAX;
      last = std::max(
          last, *std::next(found->second.begin(), static_cast<std::ptrdiff_t>(options_.shrunk_each) - 1));
    }
    return last;
  }

  bool asked_to_stop() {
    if (!options_.should_stop || !options_.should_stop()) return false;
    stopped_ = true;
    return true;
  }

  static void try_run(Runner& runner, ConformanceCheck* conformance, std::uint64_t number, Properties wanted,
                      Sweep& batch) {
    for (const auto& [property, found] : batch.violations) {
      if (found.size() == kShrunkEach) wanted.remove(property);
    }
    const Runner::Outcome outcome = runner.run(number, conformance, wanted);
    ++batch.stats.runs;
    batch.stats.cut_runs += outcome.cut ? 1 : 0;
    for (const auto& [property, suspect] : outcome.suspects) {
      if (!outcome.violated.has(property)) {
        batch.note_unserved(property, number);
      } else if (!outcome.overslept || runner.confirmer(outcome.stock).confirm(suspect, property).exact) {
        batch.note(property, number);
      }
    }
  }

  const Design& design_;
  const Scenario& scenario_;
  const SearchOptions& options_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<bool> stopped_ = false;

  std::mutex mutex_;
  Sweep swept_;
  std::uint64_t mistaken_run_ = UINT64_MAX;
  std::exception_ptr mistake_;
};

}  // namespace

void Sweep::note(Property property, std::uint64_t run) {
  std::set<std::uint64_t>& first = violations[property];
  first.insert(run);
  if (first.size() > kShrunkEach) first.erase(std::prev(first.end()));
}

// Runs that do not hasten are often unserved for no good reason, so they must not crowd out the others.
void Sweep::note_unserved(Property property, std::uint64_t run) {
  std::set<std::uint64_t>& first = unserved[property];
  first.insert(run);
  const auto is_alike = [&](std::uint64_t other) { return hastens(other) == hastens(run); };
  if (std::cmp_greater(std::ranges::count_if(first, is_alike), kUnservedEach))
    first.erase(std::uint64_t{*std::find_if(first.rbegin(), first.rend(), is_alike)});
}

void Sweep::add(const Sweep& other) {
  stats.runs += other.stats.runs;
  stats.cut_runs += other.stats.cut_runs;
  stats.seconds += other.stats.seconds;
  for (const auto& [property, runs] : other.violations) {
    for (const std::uint64_t run : runs) note(property, run);
  }
  for (const auto& [property, runs] : other.unserved) {
    for (const std::uint64_t run : runs) note_unserved(property, run);
  }
  looping.insert(other.looping.begin(), other.looping.end());
  exercised |= other.exercised;
}

Sweep sweep(const Design& design, const Scenario& scenario, const SearchOptions& options) {
  return Sweeper(design, scenario, options).run();
}

Result random_search(const Design& design, const Scenario& scenario, const SearchOptions& options) {
  const Scenario fitted = fit_to_design(design, scenario);
  Result result = explain(design, fitted, options, sweep(design, fitted, options));
  reject_empty_proof(result);
  return result;
}

}  // namespace locklab
