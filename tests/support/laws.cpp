#include "tests/support/laws.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/check/strangers_proof.hpp"
#include "sim/check/views.hpp"
#include "sim/random/random_search.hpp"
#include "sim/random/sampling.hpp"
#include "tests/support/designs.hpp"
#include "tests/support/invented/dice.hpp"

namespace locklab::testing {
namespace {

Scenario asking(Scenario scenario, Properties properties) {
  scenario.properties = properties;
  return scenario;
}

void add_all(Comparison& comparison, const Result& checked, const Result& second, std::string_view by) {
  for (const Finding& finding : second.findings)
    comparison.add(*std::ranges::find(checked.findings, finding.property, &Finding::property),
                   finding.verdict, by);
}

void add_search(Comparison& comparison, const Result& checked, const Scenario& scenario, SearchSize size,
                Reductions reductions, std::string_view by) {
  Design metered = checked.design;
  metered.instructions_left = std::make_shared<std::int64_t>(size.instructions);
  try {
    add_all(comparison, checked, bounded_check(metered, scenario, size.states, reductions), by);
  } catch (const OutOfInstructions&) {
    for (const Property property : kProperties)
      comparison.undecided += scenario.properties.has(property) ? 1 : 0;
  }
}

// A change of one flag that only adds runs, as far as the `kept` properties can tell.
struct Widening {
  std::string flag;
  std::string value;
  Properties kept{kProperties};
};

std::vector<Widening> widenings(const Invention& invention, const Scenario& bounds, Dice& dice) {
  const auto reads = [&](std::string_view field) {
    return invention.source.find(field) != std::string::npos;
  };
  const std::string faults = bounds.faults.empty() ? "" : invention.flags.at("faults") + ",";
  std::vector<Widening> all{{"rounds", std::to_string(bounds.rounds + 1)},
                            {"latency", duration_text(bounds.latency + Millis{1})},
                            {"faults", faults + std::string(name(dice.among(kFaults)))}};
  if (!bounds.faults.empty()) all.push_back({"budget", std::to_string(bounds.budget + 1)});
  if (bounds.fault_length) all.push_back({"fault-length", dice.any({"any", "9ms"})});
  if (!reads("lock.work")) all.push_back({"work", duration_text(bounds.work + Millis{dice.any({1, 3})})});
  // Another client shifts the users of later rounds, and the letter of the newcomer's tokens.
  if (bounds.rounds == 1 || bounds.deals() == 1) {
    all.push_back({"clients", std::to_string(bounds.clients + 1)});
    if (invention.sensitivity.reads_tokens) all.back().kept.remove(Property::stuck);
  }
  // A further attempt is forced, and may spoil a race. Only no-progress is decided before it.
  if (!reads("lock.attempts"))
    all.push_back({"attempts", std::to_string(bounds.attempts + 1), {Property::no_progress}});
  if (bounds.faults.meets({Fault::client_clock, Fault::server_clock}) && invention.flags.contains("jump"))
    all.push_back({"jump", invention.flags.at("jump") + dice.any({",7ms", ",-7ms"})});
  return all;
}

}  // namespace

void Comparison::add(const Finding& checked, Verdict second, std::string_view by) {
  if (checked.verdict == Verdict::unknown || second == Verdict::unknown) {
    ++undecided;
  } else if ((checked.verdict == Verdict::violated) == (second == Verdict::violated)) {
    ++agreed;
  } else {
    conflicts.push_back(
        fmt::format("{}: {}, but {} {}", name(checked.property), name(checked.verdict), name(second), by));
  }
}

Comparison& Comparison::operator+=(const Comparison& other) {
  agreed += other.agreed;
  undecided += other.undecided;
  conflicts.insert(conflicts.end(), other.conflicts.begin(), other.conflicts.end());
  return *this;
}

Result bounded_check(const Design& design, const Scenario& scenario, std::uint64_t states,
                     Reductions reductions) {
  return check(
      design, scenario,
      {.max_states = states, .reductions = reductions, .random_shortcut = false, .random_fallback = false});
}

Comparison compare_with_random_runs(const Result& checked, std::uint64_t runs) {
  Comparison comparison;
  const Scenario proved = asking(checked.scenario, properties_with(checked, Verdict::holds));
  if (!proved.properties.empty())
    add_all(comparison, checked, random_search(checked.design, proved, {.runs = runs}), "by a random run");
  return comparison;
}

Comparison compare_without_reductions(const Result& checked, SearchSize size) {
  Comparison comparison;
  Properties decided = properties_with(checked, Verdict::holds);
  decided |= properties_with(checked, Verdict::violated);
  if (decided.empty()) return comparison;
  const Scenario scenario = asking(checked.scenario, decided);
  const auto without = [&](std::string_view reduction, Reductions rest) {
    add_search(comparison, checked, scenario, size, rest, fmt::format("without {}", reduction));
  };
  without("symmetry", {.symmetry = false});
  without("tokens", {.tokens = false});
  without("partial-order", {.partial_order = false});
  without("abstraction", {.abstraction = false});
  without("estimates", {.estimates = false});
  without("memo", {.memo = false});
  if (scenario.nodes > 1) without("idle-calls", {.idle_calls = false});
  return comparison;
}

Comparison compare_with_more_clients(const Result& checked, SearchSize size, int most) {
  Comparison comparison;
  Scenario scenario = checked.scenario;
  scenario.clients = scenario.holders + 1;
  scenario.properties = properties_with(checked, Verdict::holds);
  scenario.properties &= kProvedForAnyClients;
  if (scenario.properties.empty()) return comparison;
  Result proved{.design = checked.design};
  try {
    scenario.properties = checking::prove_among_strangers(with_allowance(checked.design, size.instructions),
                                                          scenario, {.max_states = 4 * size.states})
                              .proved;
  } catch (const OutOfInstructions&) {
    return comparison;
  }
  for (const Property property : kProperties) {
    if (scenario.properties.has(property)) proved.findings.push_back({property, Verdict::holds});
  }
  for (scenario.clients = 2; scenario.clients <= most && !proved.findings.empty(); ++scenario.clients)
    add_search(comparison, proved, scenario, size, {},
               fmt::format("with {} clients, after a proof for any number", scenario.clients));
  return comparison;
}

Comparison compare_with_views(const Result& checked, SearchSize size) {
  Comparison comparison;
  const Design metered = with_allowance(checked.design, 4 * size.instructions);
  Scenario scenario = checked.scenario;
  checking::Views views(metered, scenario, {.max_states = 8 * size.states, .random_shortcut = false});
  try {
    views.prove(scenario.properties, 2 * size.states);
  } catch (const OutOfInstructions&) {
    return comparison;
  }
  scenario.properties &= views.proved();
  Result proved{.design = checked.design};
  for (const Finding& finding : checked.findings) {
    if (!scenario.properties.has(finding.property)) continue;
    comparison.add(finding, Verdict::holds, "by a view");
    proved.findings.push_back({finding.property, Verdict::holds});
  }
  ++scenario.clients;
  if (!proved.findings.empty())
    add_search(comparison, proved, scenario, size, {.views = false},
               "with one client more, after a view's proof");
  return comparison;
}

Comparison compare_with_wider_bounds(const Invention& invention, const Result& checked, SearchSize size,
                                     std::uint64_t seed) {
  constexpr int kTried = 2;
  Comparison comparison;
  Dice dice(~seed);
  std::vector<Widening> untried = widenings(invention, scenario_of(checked.design, invention.flags), dice);
  for (int tried = 0; tried < kTried && !untried.empty();) {
    std::swap(untried[dice.below(untried.size())], untried.back());
    const Widening widening = std::move(untried.back());
    untried.pop_back();
    const Properties violated = properties_with(checked, Verdict::violated) & widening.kept;
    if (violated.empty()) continue;
    ++tried;
    Settings wider = invention.flags;
    wider[widening.flag] = widening.value;
    add_search(comparison, checked, asking(scenario_of(checked.design, wider), violated), size, {},
               fmt::format("with --{}={}", widening.flag, widening.value));
  }
  return comparison;
}

}  // namespace locklab::testing
