#include "sim/check/check.hpp"

#include <algorithm>
#include <map>
#include <new>

#include "sim/check/contention.hpp"
#include "sim/check/search.hpp"
#include "sim/check/views.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/survey/source_uses.hpp"
#include "sim/survey/survey.hpp"

namespace locklab {
namespace {

constexpr std::uint64_t kQuickTry = 40'000;  // states

// Searches one stock after another, each for the properties that it can still change.
//
// Where only locklab's own purchase() has the stock, the stock decides just whether a request calls db.sell,
// which may take no time. With an item for every request, every run of a smaller stock is therefore there
// too, but for its oversell, and an oversell there needs a lost update. The smallest stock still comes first,
// since it has the shortest counterexamples. If its search grows large, it is put off until the largest has
// shown which properties are violated.
class StockSearch {
 public:
  StockSearch(const Design& design, const Scenario& scenario, const CheckOptions& options)
      : options_(options), result_{.method = Method::check, .design = design, .scenario = scenario} {}

  Result run() {
    try {
      if (options_.memory_in_use && options_.memory_in_use() > options_.max_bytes) {
        stopped_by_ = UnknownReason{Limit::memory};
      } else {
        search_stocks();
      }
    } catch (const std::bad_alloc&) {
      stopped_by_ = UnknownReason{Limit::memory};
      result_.stats.states += states_in_progress_;
      settle_provisional();
      lose_dead_lines();
    }
    for (const Property property : kProperties) {
      if (result_.scenario.properties.has(property)) result_.findings.push_back(final_finding(property));
    }
    result_.stats.seconds = seconds_since(start_);
    return std::move(result_);
  }

 private:
  void search_stocks() {
    if (needs_survey(result_.design, result_.scenario))
      result_.scenario = fit_to_design(result_.design, result_.scenario);
    views_.emplace(result_.design, result_.scenario, options_.less(0, start_));
    stocks_ = result_.scenario.stocks();
    if (stocks_.size() > 1 && !handles_stock(result_.design)) {
      largest_ = result_.scenario.requests();
      std::erase_if(stocks_, [this](int stock) { return stock == 0 || stock > largest_; });
      if (stocks_.size() > 2) std::rotate(stocks_.begin() + 1, stocks_.end() - 1, stocks_.end());
    }
    for (std::size_t place = 0; place < stocks_.size() && !open().empty() && !stopped_by_; ++place) {
      if (!search(stocks_[place], place == 0 && may_put_off())) {
        std::swap(stocks_[0], stocks_[1]);
        is_put_off_ = true;
        search(stocks_[0]);
      }
      const int stock = stocks_[place];
      if (place > 0) settle_provisional();
      covers_all_lines_ = covers_all_lines_ || stock == stocks_.back() || stock == largest_;
    }
    settle_provisional();
    if (!covers_all_lines_) lose_dead_lines();
    if (!result_.dead_lines && !views_->proved().empty()) result_.dead_lines = views_->dead_lines();
    result_.stats.states += views_->states();
    result_.stats.bytes = std::max(result_.stats.bytes, views_->bytes());
    const auto violated = std::ranges::find_if(
        settled_, [](const auto& entry) { return entry.second.counterexample.has_value(); });
    if (options_.graph && violated != settled_.end()) draw(violated->second.counterexample->scenario.stock);
  }

  [[nodiscard]] Properties open() const {
    Properties rest = result_.scenario.properties;
    for (const auto& [property, finding] : settled_) rest.remove(property);
    return rest - covered_;
  }

  [[nodiscard]] bool may_put_off() const {
    return stocks_.size() > 1 && stocks_[1] == largest_ && !options_.graph && options_.max_states > kQuickTry;
  }

  // Gives false if it is `on_trial`, and has grown too large.
  bool search(int stock, bool on_trial = false) {
    Scenario scenario = result_.scenario.with_stock(stock);
    scenario.properties = open();
    if (stock == largest_ && stock != stocks_.back() && scenario.properties.has(Property::oversell) &&
        !settled_.contains(Property::lost_update))
      scenario.properties.add(Property::lost_update);
    CheckOptions options = limits_left();
    options.graph = options_.graph && stock == stocks_.front();
    if (on_trial) options.max_states = kQuickTry;
    options.settled = [&](const Finding& finding) { take(finding, stock); };
    Result found =
        checking::search(result_.design, scenario, options, [this](Properties asked, std::uint64_t states) {
          views_->prove_if_worthwhile(asked, states);
          result_.exercised |= views_->exercised();
          return views_->proved();
        });

    result_.stats.states += found.stats.states;
    states_in_progress_ = 0;
    result_.stats.runs += found.stats.runs;
    result_.stats.cut_runs += found.stats.cut_runs;
    result_.stats.bytes = std::max(result_.stats.bytes, found.stats.bytes);
    result_.exercised |= found.exercised;
    const auto is_cut_short = [](const Finding& it) {
      return it.reason && it.reason->limit == Limit::states;
    };
    if (on_trial && std::ranges::any_of(found.findings, is_cut_short)) return false;
    if (options.graph) result_.graph = std::move(found.graph);
    if (!covers_all_lines_) take_dead_lines(std::move(found.dead_lines), stock == stocks_.front());
    for (const Finding& finding : found.findings) take(finding, stock);
    const auto lost_update = std::ranges::find(found.findings, Property::lost_update, &Finding::property);
    if (stock == largest_ && lost_update != found.findings.end() && lost_update->verdict == Verdict::holds)
      cover(Property::oversell);
    return true;
  }

  [[nodiscard]] CheckOptions limits_left() {
    CheckOptions options = options_.less(result_.stats.states, start_);
    options.progress = [this](const CheckProgress& progress) {
      states_in_progress_ = progress.states;
      if (options_.progress) options_.progress({result_.stats.states + progress.states, progress.bytes});
    };
    return options;
  }

  void take(const Finding& finding, int stock) {
    const Property property = finding.property;
    if (finding.reason && finding.reason->limit != Limit::timing) stopped_by_ = finding.reason;
    if (!open().has(property)) return;
    if (finding.verdict == Verdict::violated && is_put_off_ && stock == largest_) {
      provisional_.try_emplace(property, finding);
      return;
    }
    if (finding.verdict == Verdict::violated) return settle(finding);
    if (finding.reason) reasons_.try_emplace(property, *finding.reason);
    if (stock == stocks_.back() || (stock == largest_ && property != Property::oversell) ||
        views_->proved().has(property))
      cover(property);
  }

  // No stock is left that could violate it.
  void cover(Property property) {
    if (!open().has(property) || provisional_.contains(property)) return;
    if (!reasons_.contains(property)) {
      Result alone{
          .design = result_.design, .scenario = result_.scenario, .findings = {{property, Verdict::holds}}};
      reject_empty_proof(alone);
      settle(alone.findings.front());
    }
    covered_.add(property);
  }

  void settle(const Finding& finding) {
    settled_.emplace(finding.property, finding);
    if (options_.settled && finding.verdict != Verdict::unknown) options_.settled(finding);
  }

  void settle_provisional() {
    for (const auto& [property, finding] : std::exchange(provisional_, {})) {
      if (!settled_.contains(property)) settle(finding);
    }
  }

  [[nodiscard]] Finding final_finding(Property property) {
    if (settled_.contains(property)) return std::move(settled_.at(property));
    return {property, Verdict::unknown, std::nullopt,
            reasons_.contains(property) ? reasons_.at(property) : stopped_by_};
  }

  // A line is dead only if no stock runs it.
  void take_dead_lines(std::optional<std::vector<int>> lines, bool first) {
    if (first) {
      result_.dead_lines = std::move(lines);
    } else if (!lines) {
      lose_dead_lines();
    } else if (result_.dead_lines) {
      std::erase_if(*result_.dead_lines, [&](int line) { return std::ranges::count(*lines, line) == 0; });
    }
  }

  void lose_dead_lines() {
    if (!covers_all_lines_ && result_.dead_lines && !result_.dead_lines->empty()) result_.dead_lines.reset();
  }

  // The graph is that of the first counterexample's stock.
  void draw(int stock) {
    if (stock == stocks_.front()) return;
    CheckOptions options = options_;
    options.settled = {};
    result_.graph = checking::search(result_.design, result_.scenario.with_stock(stock), options).graph;
  }

  const CheckOptions& options_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Result result_;
  std::optional<checking::Views> views_;
  std::vector<int> stocks_;     // in the order of the search
  std::optional<int> largest_;  // the stock that has every run of the others, if one does
  bool is_put_off_ = false;
  std::map<Property, Finding> settled_;
  std::map<Property, Finding> provisional_;  // violated at the largest stock, and perhaps at the smallest too
  std::map<Property, UnknownReason>
      reasons_;  // some stock left it unknown, though another may yet violate it
  Properties covered_;
  std::optional<UnknownReason> stopped_by_;
  std::uint64_t states_in_progress_ = 0;
  bool covers_all_lines_ = false;
};

}  // namespace

CheckOptions CheckOptions::less(std::uint64_t states, std::chrono::steady_clock::time_point start) const {
  CheckOptions left = *this;
  left.max_states -= std::min(max_states, states);
  if (left.time_limit)
    *left.time_limit -= std::chrono::floor<Millis>(std::chrono::steady_clock::now() - start);
  return left;
}

std::optional<Limit> CheckOptions::time_is_up(std::chrono::steady_clock::time_point start) const {
  if (interrupted != nullptr && *interrupted) return Limit::interrupted;
  if (time_limit && std::chrono::steady_clock::now() - start > *time_limit) return Limit::time;
  return std::nullopt;
}

std::optional<Limit> CheckOptions::limit_reached(CheckProgress so_far,
                                                 std::chrono::steady_clock::time_point start) const {
  if (progress) progress(so_far);
  if (const std::optional<Limit> limit = time_is_up(start)) return limit;
  if ((memory_in_use ? memory_in_use() : so_far.bytes) > max_bytes) return Limit::memory;
  return so_far.states > max_states ? std::optional(Limit::states) : std::nullopt;
}

Result check(const Design& design, const Scenario& scenario, const CheckOptions& options) {
  return StockSearch(design, scenario, options).run();
}

}  // namespace locklab
