#include "tests/support/cross_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/run/replay.hpp"
#include "tests/support/designs.hpp"
#include "tests/support/naive/checker.hpp"

namespace locklab::testing {
namespace {

// Every verdict is `unknown` if it runs out of instructions.
Result metered_check(const Invention& invention, SearchSize size) {
  const Design design = design_of(invention.source);
  Design metered = design;
  metered.instructions_left = std::make_shared<std::int64_t>(size.instructions);
  Result result{.scenario = scenario_of(design, invention.flags)};
  try {
    result = bounded_check(metered, result.scenario, size.states);
  } catch (const OutOfInstructions&) {
    for (const Property property : kProperties) {
      if (result.scenario.properties.has(property)) result.findings.push_back({property, Verdict::unknown});
    }
  }
  result.design = design;
  for (Finding& finding : result.findings) {
    if (finding.counterexample) finding.counterexample->design = design;
  }
  return result;
}

bool replays(const Trace& trace) {
  try {
    return replay(trace).trace.property == trace.property;
  } catch (const InputError&) {
    return false;
  }
}

Comparison compare_with_replays(const Result& checked) {
  Comparison comparison;
  for (const Finding& finding : checked.findings) {
    if (finding.counterexample)
      comparison.add(finding, replays(*finding.counterexample) ? Verdict::violated : Verdict::not_found,
                     "in its replay");
  }
  return comparison;
}

// The naive checker takes one stock at a time. Where none is set, it goes from an empty shop past all that
// can be sold.
naive::Outcome naive_outcome(const Invention& invention, const Result& checked, std::uint64_t states,
                             naive::Newcomers newcomers) {
  const Scenario& bounds = checked.scenario;
  const auto search = [&](int stock) {
    return naive::check(checked.design, bounds.with_stock(stock), invention.sensitivity, states, newcomers);
  };
  if (invention.flags.contains("stock")) return search(bounds.stock);
  naive::Outcome all;
  for (int stock = 0; stock <= bounds.requests() + 1; ++stock) {
    naive::Outcome one = search(stock);
    all.violations.merge(one.violations);
    all.complete = all.complete && one.complete;
  }
  return all;
}

void compare_with_naive_checker(const Invention& invention, const Result& checked, std::uint64_t states,
                                CrossCheck& outcome) {
  Comparison& comparison = outcome.comparisons[Opinion::naive_checker];
  const Verdict stuck = std::ranges::find(checked.findings, Property::stuck, &Finding::property)->verdict;
  naive::Outcome second;
  try {
    second = naive_outcome(invention, checked, states, naive::Newcomers::late);
    // `holds` speaks of late newcomers, but a counterexample may have an early one.
    if (stuck == Verdict::violated && second.verdict(Property::stuck) == Verdict::holds)
      second = naive_outcome(invention, checked, 4 * states, naive::Newcomers::at_any_time);
  } catch (const DesignMistake& mistake) {
    // A search that has proved anything less may have stopped short of it.
    if (stuck != Verdict::holds) throw;
    comparison.conflicts.push_back(
        fmt::format("stuck: holds, but the naive checker meets a mistake: {}", mistake.what()));
    return;
  }
  for (const Finding& finding : checked.findings) {
    const auto run = second.violations.find(finding.property);
    const bool found = run != second.violations.end();
    comparison.add(finding, second.verdict(finding.property),
                   "by the naive checker" + (found ? ": " + run->second : ""));
    if (found && finding.verdict == Verdict::unknown)
      outcome.missed.push_back(
          fmt::format("{}, which the naive checker finds violated: {}", name(finding.property), run->second));
  }
}

}  // namespace

CrossCheck cross_check(const Invention& invention, std::uint64_t seed, Limits limits) {
  const Result checked = metered_check(invention, limits.check);
  CrossCheck outcome;
  for (const Finding& finding : checked.findings) ++outcome.verdicts[finding.verdict];
  outcome.comparisons[Opinion::replay] = compare_with_replays(checked);
  compare_with_naive_checker(invention, checked, limits.naive_states, outcome);
  outcome.comparisons[Opinion::random_runs] = compare_with_random_runs(checked, limits.runs);
  outcome.comparisons[Opinion::fewer_reductions] = compare_without_reductions(checked, limits.law);
  outcome.comparisons[Opinion::wider_bounds] =
      compare_with_wider_bounds(invention, checked, limits.law, seed);
  outcome.comparisons[Opinion::more_clients] =
      compare_with_more_clients(checked, limits.law, limits.most_clients);
  outcome.comparisons[Opinion::views] = compare_with_views(checked, limits.law);
  return outcome;
}

std::string_view name(Opinion opinion) {
  switch (opinion) {
    case Opinion::replay:
      return "replay";
    case Opinion::naive_checker:
      return "naive checker";
    case Opinion::random_runs:
      return "random runs";
    case Opinion::fewer_reductions:
      return "fewer reductions";
    case Opinion::wider_bounds:
      return "wider bounds";
    case Opinion::more_clients:
      return "more clients";
    case Opinion::views:
      return "views";
  }
  broken("every opinion has a name");
}

std::vector<std::string> CrossCheck::conflicts() const {
  std::vector<std::string> all;
  for (const auto& [opinion, comparison] : comparisons)
    all.insert(all.end(), comparison.conflicts.begin(), comparison.conflicts.end());
  return all;
}

CrossCheck& CrossCheck::operator+=(const CrossCheck& other) {
  for (const auto& [verdict, count] : other.verdicts) verdicts[verdict] += count;
  for (const auto& [opinion, comparison] : other.comparisons) comparisons[opinion] += comparison;
  missed.insert(missed.end(), other.missed.begin(), other.missed.end());
  return *this;
}

CrossChecked cross_check_seed(std::uint64_t seed, Limits limits) {
  constexpr int kMostVariants = 20;
  for (int variant = 0;; ++variant) {
    const Invention invention = invent(seed, variant);
    try {
      return {invention, cross_check(invention, seed, limits)};
    } catch (const InputError&) {
      if (variant == kMostVariants) throw;
    }
  }
}

}  // namespace locklab::testing
