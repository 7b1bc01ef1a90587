// The second half of a random search: from the runs that a sweep has picked out to shrunk counterexamples.
#include <atomic>
#include <deque>
#include <ranges>

#include "model/support/error.hpp"
#include "sim/random/random_search.hpp"
#include "sim/random/runner.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/workers.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kShardRunDiffers{
    "run {0} of seed {1} does not violate {2}, as a shard says: the shard is damaged, or another build of "
    "locklab made it. Run it again",
    "种子 {1} 的第 {0} 次运行并不像分片所说的那样违反 {2}：分片已损坏，或来自另一个版本的 "
    "locklab。请重新运行"};

}  // namespace locklab::err

namespace locklab {
namespace {

// The counterexamples to one property that some runs have led to.
struct Shrunk {
  std::size_t examined = 0;                                // runs that violate it
  std::map<std::pair<ShrinkCost, int>, Suspect> simplest;  // by their cost and stock

  void add(Shrunk later) {
    examined += later.examined;
    simplest.merge(later.simplest);
  }
};

// Gives the verdict on one property, from the runs that a sweep has picked out.
class Explainer {
 public:
  Explainer(Runner& runner, Property property, const SearchOptions& options, Shrunk& shrunk)
      : runner_(runner), options_(options), shrunk_(shrunk), finding_{property, Verdict::not_found} {}

  void add_violation(std::uint64_t number, std::uint64_t seed) {
    if (!examine(number, kShortLassoSearch).exact) refuse_shard(number, seed);
  }

  void add_looping(const std::set<std::uint64_t>& runs, std::uint64_t seed) {
    if (!shrunk_.simplest.empty()) return;
    finding_.reason.reset();
    add_unserved(runs);
    if (shrunk_.simplest.empty()) refuse_shard(*runs.begin(), seed);
  }

  // The search for a loop is short in most of the runs, and long in the first few that need it.
  void add_unserved(const std::set<std::uint64_t>& runs) {
    const auto goes_on = [this] { return !options_.should_stop || !options_.should_stop(); };
    std::vector<std::uint64_t> undecided;
    for (const std::uint64_t number : runs) {
      if (shrunk_.examined < kShrunkEach && goes_on() && examine(number, kShortLassoSearch).undecided)
        undecided.push_back(number);
    }
    for (const std::uint64_t number :
         std::span(undecided).first(std::min(options_.long_searches, undecided.size()))) {
      if (!shrunk_.simplest.empty() || finding_.reason || !goes_on() ||
          !examine(number, kLongLassoSearch).undecided)
        continue;
      finding_.verdict = Verdict::unknown;
      finding_.reason = {Limit::timing, Obstacle::endless_change};
    }
  }

  Finding finish() {
    if (shrunk_.simplest.empty()) return finding_;
    const auto& [order, suspect] = *shrunk_.simplest.begin();
    const std::unique_ptr<ConformanceCheck> conformance =
        options_.conformance ? options_.conformance() : nullptr;
    return {finding_.property, Verdict::violated,
            runner_.confirmer(order.second).trace(suspect, finding_.property, conformance.get())};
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
    ++shrunk_.examined;
    Confirmer::Outcome small = runner_.confirmer(run.stock).simplify(suspect, property);
    // The last item makes the plainest story.
    Confirmer& plainest = runner_.confirmer(runner_.first_stock());
    if (run.stock != runner_.first_stock() && small.exact && plainest.confirm(*small.exact, property).exact) {
      run.stock = runner_.first_stock();
      small = plainest.simplify(*small.exact, property);
    }
    if (small.exact) shrunk_.simplest.emplace(std::pair(small.cost, run.stock), *small.exact);
    return outcome;
  }

  Runner& runner_;
  const SearchOptions& options_;
  Shrunk& shrunk_;
  Finding finding_;
};

// Threads, each with a Runner that it keeps from task to task.
class Explainers {
 public:
  Explainers(const Design& design, const Scenario& scenario, const SearchOptions& options) {
    for (int job = 0; job < options.jobs; ++job) runners_.emplace_back(design, scenario, options.seed);
  }

  void run(std::size_t tasks, const std::function<void(Runner&, std::size_t)>& task) {
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> stopped = false;
    run_workers(static_cast<int>(std::min(runners_.size(), tasks)), stopped, [&](int worker) {
      for (std::size_t at = next++; at < tasks && !stopped; at = next++) task(runners_[worker], at);
    });
  }

 private:
  std::deque<Runner> runners_;
};

std::map<Property, Shrunk> shrink_violations(Explainers& threads, const SearchOptions& options,
                                             const Sweep& swept) {
  std::vector<std::pair<Property, std::uint64_t>> violations;
  for (const auto& [property, runs] : swept.violations) {
    for (const std::uint64_t run : runs | std::views::take(options.shrunk_each))
      violations.emplace_back(property, run);
  }
  std::vector<Shrunk> each(violations.size());
  threads.run(violations.size(), [&](Runner& runner, std::size_t at) {
    Explainer(runner, violations[at].first, options, each[at])
        .add_violation(violations[at].second, options.seed);
  });
  std::map<Property, Shrunk> shrunk;
  for (std::size_t at = 0; at < each.size(); ++at) shrunk[violations[at].first].add(std::move(each[at]));
  return shrunk;
}

}  // namespace

Result explain(const Design& design, const Scenario& scenario, const SearchOptions& options,
               const Sweep& swept) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.method = Method::test,
                .design = design,
                .scenario = scenario,
                .stats = swept.stats,
                .seed = options.seed,
                .exercised = swept.exercised};
  Explainers threads(design, scenario, options);
  std::map<Property, Shrunk> shrunk = shrink_violations(threads, options, swept);
  std::vector<Finding>& findings = result.findings;
  for (const Property property : kProperties) {
    if (!scenario.properties.has(property)) continue;
    findings.push_back({property, Verdict::not_found});
    shrunk.try_emplace(property);
  }
  threads.run(findings.size(), [&](Runner& runner, std::size_t at) {
    const Property property = findings[at].property;
    Explainer explainer(runner, property, options, shrunk.at(property));
    if (swept.unserved.contains(property)) explainer.add_unserved(swept.unserved.at(property));
    if (swept.looping.contains(property)) explainer.add_looping(swept.looping.at(property), options.seed);
    findings[at] = explainer.finish();
  });
  result.stats.seconds += seconds_since(start);
  return result;
}

}  // namespace locklab
