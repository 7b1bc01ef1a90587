#include "sim/studies/review.hpp"

#include <algorithm>
#include <set>

#include "model/spec/catalogue.hpp"
#include "sim/check/any_clients.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/workers.hpp"

namespace locklab {
namespace {

// Of each of the many searches behind a boundary or an alternative.
constexpr std::uint64_t kStatesOfAProbe = 150'000;
constexpr std::uint64_t kStatesOfAnAlternative = 15'000;

Properties safety_among(Properties properties) {
  properties.remove(Property::stuck);
  properties.remove(Property::no_progress);
  return properties;
}

struct Candidate {
  Design design;
  std::optional<Fault> weakness;  // see Alternative
};

// The designs that the catalogue offers as mends, and that ask for no scenario of their own.
std::vector<Candidate> mending_designs() {
  std::vector<Candidate> all;
  std::set<std::string> mends;
  for (const BuiltIn& entry : catalogue()) {
    if (entry.group != Group::incidents)
      mends.insert(all.emplace_back(Candidate{open_built_in(entry)}).design.mended_by);
  }
  std::erase_if(all, [&](const Candidate& it) {
    return !mends.contains(it.design.name) || !it.design.defaults.empty() || it.design.has_invariant;
  });
  return all;
}

class Reviewer {
 public:
  Reviewer(Matrix matrix, const MatrixOptions& options) : options_(options), review_{std::move(matrix)} {}

  Review run() {
    std::vector<std::function<void()>> tasks;
    for (Candidate& candidate : candidates_)
      tasks.emplace_back([&] { candidate.weakness = weakness_of(candidate.design); });
    run_all(tasks);
    std::ranges::stable_partition(candidates_, [](const Candidate& it) { return !it.weakness; });

    tasks = {[this] { review_.longest_pause = longest_pause(); },
             [this] { review_.longest_block = longest_block(); },
             [this] { review_.shortest_lease = shortest_lease(); }, [this] { ask_of_any_clients(); }};
    const std::vector<Cell>& cells = review_.matrix.cells;
    std::vector<std::optional<Alternative>> alternatives(cells.size());
    for (std::size_t place = 1; place < cells.size(); ++place)
      tasks.emplace_back([&, place] { alternatives[place] = alternative_to(cells[place]); });

    run_all(tasks);
    for (std::optional<Alternative>& found : alternatives) {
      if (found) review_.alternatives.push_back(std::move(*found));
    }
    return std::move(review_);
  }

 private:
  void run_all(const std::vector<std::function<void()>>& tasks) const {
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> stopped = false;
    run_workers(options_.jobs, stopped, [&](int) {
      for (std::size_t task = next++; task < tasks.size() && !stopped; task = next++) tasks[task]();
    });
  }

  [[nodiscard]] const Result* under(Column fault) const {
    const auto cell = std::ranges::find(review_.matrix.cells, fault, &Cell::fault);
    return cell == review_.matrix.cells.end() ? nullptr : &cell->result;
  }

  [[nodiscard]] CheckOptions limited_to(std::uint64_t states) const {
    CheckOptions options = options_.check;
    options.jobs = 1;
    options.random_fallback = false;
    options.max_states = std::min(options.max_states, states);
    return options;
  }

  // The edge for the fewest rivals is cheap to find, and close to that for more.
  [[nodiscard]] Margin margin_of(const NumericSetting& setting, const Scenario& scenario,
                                 MarginOptions range) const {
    range.stops_at_violation = true;
    Scenario smaller = scenario;
    smaller.clients = std::min(scenario.clients, scenario.holders + 1);
    const std::optional<Margin::Flip> flip = smaller.clients < scenario.clients
                                                 ? find_margin(review_.design(), smaller, setting, range).flip
                                                 : std::nullopt;
    if (flip && flip->exact()) range.guess = flip->holds;
    return find_margin(review_.design(), scenario, setting, range);
  }

  [[nodiscard]] Boundary boundary(std::string_view setting, Scenario scenario, Properties properties,
                                  MarginOptions range) const {
    scenario.properties = properties;
    range.check = limited_to(kStatesOfAProbe);
    const Margin margin = margin_of(numeric_setting_named(setting), scenario, range);
    if (margin.blocked()) return {Boundary::Kind::unknown, {}, properties};
    if (!margin.flip)
      return {margin.shown().verdict == Verdict::holds ? Boundary::Kind::never_reached
                                                       : Boundary::Kind::always_past,
              {},
              properties};
    return {Boundary::Kind::found, Millis{margin.flip->holds},
            properties_with(margin.shown().result, Verdict::violated)};
  }

  [[nodiscard]] Boundary shortest_lease() const {
    const Result& calm = review_.matrix.cells.front().result;
    Properties watched = safety_among(properties_with(calm, Verdict::holds));
    const bool is_too_short = properties_with(calm, Verdict::violated).has(Property::double_hold);
    if (is_too_short) watched = {Property::double_hold};
    if (!calm.scenario.lease_is_read || watched.empty()) return {};
    const NumericSetting lease = numeric_setting_named("lease");
    const std::int64_t given = calm.scenario.lease.count();
    if (given == (is_too_short ? lease.most : lease.least)) return {Boundary::Kind::unknown, {}, watched};
    return boundary("lease", calm.scenario, watched,
                    is_too_short ? MarginOptions{.from = given} : MarginOptions{.to = given});
  }

  [[nodiscard]] Boundary longest_pause() const {
    const Result* paused = under(Fault::pause);
    if (paused == nullptr) return {};
    Properties watched = safety_among(properties_with(review_.matrix.cells.front().result, Verdict::holds));
    if (watched.empty()) return {};
    Properties kept = watched;
    kept &= properties_with(*paused, Verdict::holds);
    if (kept == watched && !paused->scenario.fault_length)
      return {Boundary::Kind::never_reached, {}, watched};
    Properties open = watched;
    for (const Property property : kProperties) {
      if (kept.has(property) && !paused->scenario.fault_length) open.remove(property);
    }
    return boundary("fault-length", paused->scenario, open, {});
  }

  [[nodiscard]] Boundary longest_block() const {
    const Result* crashed = under(Fault::crash);
    if (crashed == nullptr || !crashed->scenario.properties.has(Property::stuck)) return {};
    if (!crashed->scenario.recovery && properties_with(*crashed, Verdict::violated).has(Property::stuck))
      return {Boundary::Kind::always_past, {}, {Property::stuck}};
    return boundary("recovery", crashed->scenario, {Property::stuck}, {});
  }

  void ask_of_any_clients() {
    for (const Property property : kProperties) {
      const auto holds = [&](const Cell& cell) {
        return properties_with(cell.result, Verdict::holds).has(property);
      };
      if (!kProvedForAnyClients.has(property) || !holds(review_.matrix.cells.front())) continue;
      Scenario scenario = review_.matrix.cells.front().result.scenario;
      for (const Cell& cell : review_.matrix.cells) {
        if (cell.fault && holds(cell)) scenario.faults.add(*cell.fault);
      }
      scenario.any_clients = true;
      scenario.budget = std::min(scenario.budget, 1);  // two faults of different kinds were never put to it
      scenario.properties = {property};
      review_.any_clients.push_back(
          check_any_clients(review_.design(), scenario, limited_to(2 * kStatesOfAProbe)));
    }
  }

  // Those of `asked` that get this verdict when another design is put in the place of the reviewed one.
  [[nodiscard]] Properties judged(const Design& other, const Result& result, Properties asked,
                                  Verdict verdict) const {
    if (asked.empty()) return {};
    Settings settings = settings_for(result.scenario);
    for (const char* own : {"nodes", "property"}) settings.erase(own);
    Scenario scenario = scenario_for(other, settings);
    scenario.properties = asked;
    CheckOptions options = limited_to(kStatesOfAnAlternative);
    options.random_shortcut = false;
    return properties_with(check(other, scenario, options), verdict);
  }

  // Another design has no use for this one's invariant.
  static Properties shared(const Result& result, Verdict verdict) {
    Properties properties = properties_with(result, verdict);
    properties.remove(Property::invariant);
    return properties;
  }

  [[nodiscard]] std::optional<Fault> weakness_of(const Design& other) const {
    for (const auto& [fault, result, gave_up] : review_.matrix.cells) {
      if (fault && first_violation(result) == nullptr &&
          !judged(other, result, shared(result, Verdict::holds), Verdict::violated).empty())
        return fault;
    }
    return std::nullopt;
  }

  // The first that gains the most. One with a weakness is taken only if no other gains anything.
  [[nodiscard]] std::optional<Alternative> alternative_to(const Cell& cell) const {
    const Properties lost = shared(cell.result, Verdict::violated);
    const Properties kept = shared(cell.result, Verdict::holds);
    const auto count = [](Properties properties) {
      return std::ranges::count_if(kProperties, [&](Property it) { return properties.has(it); });
    };
    std::optional<Alternative> best;
    for (const auto& [other, weakness] : candidates_) {
      if (!cell.fault || (best && (best->gained == lost || (weakness && !best->weakness)))) break;
      const Properties gained = judged(other, cell.result, lost, Verdict::holds);
      if (count(gained) > (best ? count(best->gained) : 0) &&
          judged(other, cell.result, kept, Verdict::holds) == kept)
        best = {*cell.fault, other, gained, weakness};
    }
    return best;
  }

  const MatrixOptions& options_;
  Review review_;
  std::vector<Candidate> candidates_ = mending_designs();
};

}  // namespace

Review review(const MatrixPlan& plan, const MatrixOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Review done = Reviewer(search_matrix(plan, options), options).run();
  done.seconds = seconds_since(start);
  return done;
}

}  // namespace locklab
