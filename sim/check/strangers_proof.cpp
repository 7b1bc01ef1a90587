#include "sim/check/strangers_proof.hpp"

#include <algorithm>

#include "sim/check/breadth_first_search.hpp"
#include "sim/survey/source_uses.hpp"

namespace locklab::checking {
namespace {

// Keys that grow with the clients let the strangers do more in each round, without end.
constexpr int kMostStrangersRounds = 12;
constexpr std::size_t kMostStrangersWrites = 400;

class StrangersSearch {
 public:
  StrangersSearch(const Design& design, const Scenario& scenario, const CheckOptions& options)
      : design_(design),
        scenario_(scenario.with_stock(scenario.requests())),
        options_(options.less(options.max_states / 2, start_)) {}

  // What it proves with merged zones and oversleeping, or with neither.
  Properties prove(Properties asked, bool coarsely) {
    scenario_.properties = asked;
    Precision precision{options_.reductions};
    precision.reductions.idle_calls = false;
    precision.reductions.symmetry = true;  // it notices a design that tells clients apart
    precision.reductions.abstraction &= coarsely;
    precision.oversleeps = coarsely;
    precision.estimates.level =
        coarsely && options_.reductions.estimates ? Estimates::Level::all : Estimates::Level::unused;
    precision.strangers = std::make_shared<std::set<StrangersWrite>>();
    for (int round = 0;
         round < kMostStrangersRounds && precision.strangers->size() <= kMostStrangersWrites;) {
      try {
        const std::size_t assumed = precision.strangers->size();
        const Outcome outcome = search(precision);
        if (outcome == Outcome::fails) break;
        if (outcome == Outcome::ends && precision.strangers->size() == assumed) return scenario_.properties;
        round += outcome == Outcome::ends ? 1 : 0;
      } catch (const Unrepresentable& refusal) {
        if (!adapt(precision, refusal)) break;
      }
    }
    return {};
  }

  [[nodiscard]] std::uint64_t states() const { return states_; }

 private:
  enum class Outcome : std::uint8_t { ends, begins_again, fails };

  // A property that it violates is given up.
  Outcome search(Precision& precision) {
    const CompiledDesign compiled(design_, Values::open_times_and_tokens, precision.estimates);
    const Scenario scenario = scenario_;
    BreadthFirstSearch search(design_, compiled, scenario, precision, options_.jobs);
    bool fails = false;
    const auto is_going = [&] {
      fails = fails || search.keeps_foreign_tokens() ||
              options_.limit_reached({states_ + search.store().size(), search.bytes()}, start_);
      return !fails && search.longest_span() <= precision.horizon;
    };
    const auto examine = [&](const std::vector<CandidateViolation>& candidates) {
      for (const CandidateViolation& candidate : candidates) {
        for (const Property property : kProperties) {
          if (candidate.mistaken || candidate.violated.has(property)) scenario_.properties.remove(property);
        }
      }
      fails = fails || scenario_.properties.empty();
      return !fails;
    };
    const bool ended =
        search.explore({.roots = search.start(), .after_batch = is_going, .after_level = examine});
    states_ += search.store().size();
    if (fails) return Outcome::fails;
    if (!ended) {
      precision.horizon = std::max(search.longest_span(), 2 * precision.horizon);
      return Outcome::begins_again;
    }
    auto writes = std::make_shared<std::set<StrangersWrite>>(search.writes_seen());
    writes->insert(precision.strangers->begin(), precision.strangers->end());
    precision.strangers = std::move(writes);
    return Outcome::ends;
  }

  // The writes that were seen may have values in them that the new precision does not make.
  static bool adapt(Precision& precision, const Unrepresentable& refusal) {
    precision.strangers = std::make_shared<std::set<StrangersWrite>>();
    if (refusal.cause == Unrepresentable::Cause::waits) return !std::exchange(precision.waits, true);
    return refusal.estimate && precision.estimates.refined.insert(refusal.estimate).second;
  }

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Design& design_;
  Scenario scenario_;
  const CheckOptions options_;
  std::uint64_t states_ = 0;
};

}  // namespace

Proof prove_among_strangers(const Design& design, const Scenario& scenario, const CheckOptions& options) {
  // Clients must be alike, and depend on each other through Redis alone.
  if (!options.reductions.tokens || scenario.deals() > 1 || handles_stock(design)) return {};
  StrangersSearch search(design, scenario, options);
  Properties proved = search.prove(scenario.properties, true);
  const Properties rest = scenario.properties - proved;
  if (!rest.empty()) proved |= search.prove(rest, false);
  return {proved, search.states()};
}

}  // namespace locklab::checking
