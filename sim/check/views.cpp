#include "sim/check/views.hpp"

#include "sim/check/pass.hpp"
#include "sim/random/random_search.hpp"
#include "sim/survey/source_uses.hpp"

namespace locklab::checking {
namespace {

constexpr Properties kOfOneClient{Property::foreign_release, Property::stuck};
constexpr Properties kOfSeveralClients{Property::double_hold, Property::lost_update, Property::oversell};

constexpr std::uint64_t kFirstTry = 8'000;  // states; a smaller search ends as soon as a view would
constexpr std::size_t kMostOutsidersKeys = 16;

CheckOptions for_views(CheckOptions options) {
  options.settled = {};
  options.reductions.symmetry = true;  // it notices a design that tells clients apart
  return options;
}

}  // namespace

Views::Views(const Design& design, const Scenario& scenario, const CheckOptions& options)
    : design_(design),
      scenario_(scenario.with_stock(std::max(scenario.clients, scenario.holders + 1) * scenario.threads *
                                    scenario.rounds)),
      options_(for_views(options)),
      next_try_(kFirstTry) {
  // Clients must be alike.
  if (!options.reductions.views || !options.reductions.tokens || options.graph || scenario.deals() > 1)
    return;
  untried_ = kOfOneClient;
  untried_ |= kOfSeveralClients;
  if (std::exchange(scenario_.recovery, std::nullopt)) untried_.remove(Property::stuck);
  precision_ = coarsest_precision(design, scenario_, options_);
  precision_.outsiders = std::make_shared<OutsidersKeys>();
}

void Views::prove_if_worthwhile(Properties asked, std::uint64_t states) {
  if (states < next_try_) return;
  // The larger the search, the more a view is likely to save.
  const std::uint64_t most_states = 4 * states * (states / kFirstTry);
  next_try_ = 4 * states;
  // A view of all the clients would be no smaller than the search itself.
  prove(scenario_.clients > scenario_.holders + 1 ? asked : asked & kOfOneClient, most_states);
}

void Views::prove(Properties asked, std::uint64_t most_states) {
  asked &= untried_;
  if (asked.empty()) return;
  // They must also depend on each other through Redis alone.
  Outcome outcome = handles_stock(design_) ? Outcome::refused : Outcome::ended;
  if (outcome == Outcome::ended && (!dead_lines_ || asked.meets(kOfOneClient))) {
    Properties of_one = asked & kOfOneClient;
    of_one.add(Property::foreign_release);
    outcome = search(1, of_one, most_states);
  }
  if (outcome == Outcome::too_large) return;
  const bool has_end = outcome == Outcome::ended && dead_lines_;
  untried_ -= has_end ? asked : untried_;
  if (has_end && scenario_.holders < kMaxClients) prove_of_several(asked & kOfSeveralClients);
}

// This view has an end, since that of one client had. It may be large, and would be in vain for a violation.
void Views::prove_of_several(Properties asked) {
  constexpr std::uint64_t kRuns = 500;
  constexpr std::uint64_t kSmallViewOfOne = 500;  // states; the other then takes less than those runs
  // An oversell needs a lost update; see StockSearch.
  if (asked.has(Property::oversell)) asked.add(Property::lost_update);
  asked.remove(Property::oversell);
  if (options_.random_shortcut && states_ > kSmallViewOfOne && !asked.empty()) {
    Scenario real = scenario_;
    real.properties = asked;
    const auto is_late = [this] { return options_.time_is_up(start_).has_value(); };
    const Sweep swept = sweep(design_, real,
                              {.runs = kRuns,
                               .jobs = options_.jobs,
                               .should_stop = is_late,
                               .shrunk_each = 1,
                               .ends_when_violated = true});
    for (const auto& [property, runs] : swept.violations) asked.remove(property);
  }
  if (!asked.empty()) search(scenario_.holders + 1, asked, options_.max_states);
  if (proved_.has(Property::lost_update)) proved_.add(Property::oversell);
}

Views::Outcome Views::search(int clients, Properties asked, std::uint64_t most_states) {
  Scenario scenario = scenario_;
  scenario.clients = clients;
  CheckOptions options = options_;
  options.max_states =
      std::min(most_states, options_.max_states / 2 - std::min(states_, options_.max_states / 2));
  while (precision_.outsiders->by_outline.size() <= kMostOutsidersKeys) {
    Pass pass(design_, scenario, asked, precision_, options, start_);
    try {
      pass.run();
    } catch (const Pass::Refinement& refinement) {
      precision_ = refinement.precision;
      continue;
    } catch (const Pass::Undecidable&) {  // NOLINT(bugprone-empty-catch): its other findings stand
    } catch (const Unrepresentable& refusal) {
      if (adapt(refusal)) continue;
      break;
    }
    states_ += pass.states();
    bytes_ = std::max<std::uint64_t>(bytes_, pass.bytes());
    exercised_ |= pass.exercised();
    for (const auto& [property, finding] : pass.findings()) proved_.add(property);
    if (!dead_lines_) dead_lines_ = pass.lines_never_run();
    return pass.limit() ? Outcome::too_large : Outcome::ended;
  }
  return Outcome::refused;
}

// The keys that were seen may have values in them that the new precision does not make.
bool Views::adapt(const Unrepresentable& refusal) {
  precision_.outsiders = std::make_shared<OutsidersKeys>();
  return refusal.cause == Unrepresentable::Cause::estimate &&
         precision_.estimates.refined.insert(refusal.estimate).second;
}

}  // namespace locklab::checking
