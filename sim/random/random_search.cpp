#include "sim/random/random_search.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <ranges>

#include "model/lua/programs/exact_programs.hpp"
#include "model/support/error.hpp"
#include "sim/check/contention.hpp"
#include "sim/memo/world_memo.hpp"
#include "sim/random/random_run.hpp"
#include "sim/run/confirm.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/record.hpp"
#include "sim/run/workers.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kShardRunDiffers{
    "run {0} of seed {1} does not violate {2}, as a shard says: the shard is damaged, or another build of "
    "locklab made it. Run it again",
    "种子 {1} 的第 {0} 次运行并不像分片所说的那样违反 {2}：分片已损坏，或来自另一个版本的 "
    "locklab。请重新运行"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr std::size_t kUnservedEach = 32;
constexpr std::uint64_t kBatch = 64;

// To hasten a wait may outlast a deadline that each try would have put off, so some runs do not.
bool hastens(std::uint64_t run) { return run % 13 != 12; }

// Makes the run of any number. Each thread has one.
class Runner {
 public:
  struct Outcome {
    int stock = 0;
    bool cut = false;
    bool overslept = false;
    Properties violated;
    std::map<Property, Suspect> suspects;  // if asked for
  };

  // It uses a memo for as long as that pays, if it is told how many runs it is to make.
  Runner(const Design& design, const Scenario& scenario, std::uint64_t seed, std::uint64_t planned_runs = 0)
      : design_(design),
        scenario_(scenario),
        seed_(seed),
        planned_runs_(planned_runs),
        stocks_(scenario.stocks()) {}

  // `wanted` are the properties of which a suspect is to be made. Throws MistakenRun.
  Outcome run(std::uint64_t number, ConformanceCheck* conformance, Properties wanted) {
    // The first stock shows most failures soonest, so it has every other run.
    Outcome outcome{.stock = stocks_[number % 2 == 0 ? 0 : stocks_.size() - 1 - number / 2 % stocks_.size()]};
    const Tape tape = tape_of(seed_, number);
    std::optional<Run> run;
    Played played;
    try {
      if (conformance != nullptr) conformance->begin(outcome.stock);
      begin(run, outcome.stock, conformance, setup_dice(tape));
      // It must not depend on what is wanted, since any property may be violated while a wait is waited out.
      played = play(*run, tape, scenario_.properties, hastens(number));
    } catch (const DesignMistake&) {
      if (run) confirmer(outcome.stock).report_mistake(run->schedule());
      if (!run)
        record_run(design_, scenario_.with_stock(outcome.stock), nullptr, [](Run&) {}, {setup_dice(tape)});
      return {.stock = outcome.stock, .cut = true};
    }
    if (conformance != nullptr) conformance->end(run->now(), run->violated());
    outcome.cut = played.cut;
    outcome.overslept = run->oversleeps() > 0;
    outcome.violated = run->violated();
    for (const Property property : kProperties) {
      if (!wanted.has(property)) continue;
      if (run->violated().has(property)) outcome.suspects[property] = {run->schedule()};
      if (played.unserved && run->awaited() == property) outcome.suspects[property] = *played.unserved;
    }
    return outcome;
  }

  Confirmer& confirmer(int stock) {
    return confirmers_.try_emplace(stock, design_, scenario_.with_stock(stock)).first->second;
  }
  [[nodiscard]] int first_stock() const { return stocks_.front(); }

  [[nodiscard]] Properties exercised() const {
    Properties all;
    for (const auto& [stock, context] : contexts_) all |= context.exercised;
    return all;
  }

 private:
  void begin(std::optional<Run>& run, int stock, Observer* observer, Run::Dice dice) {
    ModelContext& context = context_for(stock);
    const bool has_forgotten = context.programs.trim();

    if (planned_runs_ > 0 && !memo_) memo_.emplace(context);
    if (memo_ && has_forgotten) memo_->forget();
    if (memo_ && memo_->pays(planned_runs_)) {
      run.emplace(context, *memo_, std::move(dice));
    } else {
      run.emplace(context, observer, std::move(dice));
    }
  }

  // No process can see the stock but through a reply, so all contexts share what they know of them.
  ModelContext& context_for(int stock) {
    if (const auto known = contexts_.find(stock); known != contexts_.end()) return known->second;
    if (!programs_) programs_ = exact_programs(design_, scenario_);
    return contexts_
        .try_emplace(stock, design_, *programs_, scenario_.with_stock(stock),
                     Approximation{.oversleeps = Approximation::Oversleep::always})
        .first->second;
  }

  const Design& design_;
  const Scenario& scenario_;
  std::uint64_t seed_;
  std::uint64_t planned_runs_;
  std::vector<int> stocks_;
  std::unique_ptr<Programs> programs_;
  std::map<int, ModelContext> contexts_;
  std::optional<WorldMemo> memo_;
  std::map<int, Confirmer> confirmers_;
};

class Sweeper {
 public:
  Sweeper(const Design& design, const Scenario& scenario, const SearchOptions& options)
      : design_(design), scenario_(scenario), options_(options) {}

  Sweep run() {
    const auto start = std::chrono::steady_clock::now();
    run_workers(options_.jobs, stopped_, [this](int) { work(); });
    if (mistake_) std::rethrow_exception(mistake_);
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
    }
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

// Gives the verdict on one property, from the runs that a sweep has picked out.
class Explainer {
 public:
  Explainer(Runner& runner, Property property, const SearchOptions& options)
      : runner_(runner), options_(options), finding_{property, Verdict::not_found} {}

  void add_violation(std::uint64_t number, std::uint64_t seed) {
    if (!examine(number, kShortLassoSearch).exact) refuse_shard(number, seed);
  }

  void add_looping(const std::set<std::uint64_t>& runs, std::uint64_t seed) {
    if (!simplest_.empty()) return;
    finding_.reason.reset();
    add_unserved(runs);
    if (simplest_.empty()) refuse_shard(*runs.begin(), seed);
  }

  // The search for a loop is short in most of the runs, and long in the first few that need it.
  void add_unserved(const std::set<std::uint64_t>& runs) {
    const auto goes_on = [this] { return !options_.should_stop || !options_.should_stop(); };
    std::vector<std::uint64_t> undecided;
    for (const std::uint64_t number : runs) {
      if (examined_ < kShrunkEach && goes_on() && examine(number, kShortLassoSearch).undecided)
        undecided.push_back(number);
    }
    for (const std::uint64_t number :
         std::span(undecided).first(std::min(options_.long_searches, undecided.size()))) {
      if (!simplest_.empty() || finding_.reason || !goes_on() || !examine(number, kLongLassoSearch).undecided)
        continue;
      finding_.verdict = Verdict::unknown;
      finding_.reason = {Limit::timing, Obstacle::endless_change};
    }
  }

  Finding finish(ConformanceCheck* conformance) {
    if (simplest_.empty()) return finding_;
    const auto& [order, suspect] = *simplest_.begin();
    return {finding_.property, Verdict::violated,
            runner_.confirmer(order.second).trace(suspect, finding_.property, conformance)};
  }

 private:
  [[noreturn]] void refuse_shard(std::uint64_t number, std::uint64_t seed) const {
    throw InputError(err::kShardRunDiffers(number, seed, name(finding_.property)));
  }

  Confirmer::Outcome examine(std::uint64_t number, std::size_t most_steps) {
    const Property property = finding_.property;
    Runner::Outcome run = runner_.run(number, nullptr, {property});
    if (!run.suspects.contains(property)) return {};
    Suspect& suspect = run.suspects.at(property);
    suspect.most_steps = most_steps;
    Confirmer::Outcome outcome = runner_.confirmer(run.stock).confirm(suspect, property);
    if (outcome.undecided && most_steps == kLongLassoSearch) {
      suspect.pace = {.gap = suspect.pace.gap, .steers = true};
      Confirmer::Outcome steered = runner_.confirmer(run.stock).confirm(suspect, property);
      if (steered.exact) outcome = std::move(steered);
    }
    if (!outcome.exact) return outcome;
    ++examined_;
    Confirmer::Outcome small = runner_.confirmer(run.stock).simplify(suspect, property);
    // The last item makes the plainest story.
    Confirmer& plainest = runner_.confirmer(runner_.first_stock());
    if (run.stock != runner_.first_stock() && small.exact && plainest.confirm(*small.exact, property).exact) {
      run.stock = runner_.first_stock();
      small = plainest.simplify(*small.exact, property);
    }
    if (small.exact) simplest_.emplace(std::pair(small.cost, run.stock), *small.exact);
    return outcome;
  }

  Runner& runner_;
  const SearchOptions& options_;
  Finding finding_;
  std::size_t examined_ = 0;                                // runs that violate it
  std::map<std::pair<ShrinkCost, int>, Suspect> simplest_;  // by their cost and stock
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

Result explain(const Design& design, const Scenario& scenario, const SearchOptions& options,
               const Sweep& swept) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.method = Method::test,
                .design = design,
                .scenario = scenario,
                .stats = swept.stats,
                .seed = options.seed,
                .exercised = swept.exercised};
  std::vector<Finding>& findings = result.findings;
  for (const Property property : kProperties) {
    if (scenario.properties.has(property)) findings.push_back({property, Verdict::not_found});
  }
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> stopped = false;
  run_workers(std::min(options.jobs, static_cast<int>(swept.violations.size() + swept.unserved.size())),
              stopped, [&](int) {
                Runner runner(design, scenario, options.seed);
                const std::unique_ptr<ConformanceCheck> conformance =
                    options.conformance ? options.conformance() : nullptr;
                for (std::size_t at = next++; at < findings.size() && !stopped; at = next++) {
                  const Property property = findings[at].property;
                  Explainer explainer(runner, property, options);
                  if (swept.violations.contains(property)) {
                    for (const std::uint64_t run :
                         swept.violations.at(property) | std::views::take(options.shrunk_each))
                      explainer.add_violation(run, options.seed);
                  }
                  if (swept.unserved.contains(property)) explainer.add_unserved(swept.unserved.at(property));
                  if (swept.looping.contains(property))
                    explainer.add_looping(swept.looping.at(property), options.seed);
                  findings[at] = explainer.finish(conformance.get());
                }
              });
  result.stats.seconds += seconds_since(start);
  return result;
}

Result random_search(const Design& design, const Scenario& scenario, const SearchOptions& options) {
  const Scenario fitted = fit_to_design(design, scenario);
  Result result = explain(design, fitted, options, sweep(design, fitted, options));
  reject_empty_proof(result);
  return result;
}

}  // namespace locklab
