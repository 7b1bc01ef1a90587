#include "sim/survey/stock_thresholds.hpp"

#include <numeric>
#include <set>

#include "model/lua/programs/exact_programs.hpp"
#include "sim/random/sampling.hpp"
#include "sim/run/follow.hpp"
#include "sim/survey/stock_in_text.hpp"

namespace locklab {
namespace {

constexpr int kLargestStock = 1'000'000;

// The kinds of some runs' events, their times and lines, and when the keys are to expire.
struct Course final : Observer {
  void see(const Event& happened) override {
    steps.insert(steps.end(),
                 {static_cast<std::int64_t>(happened.what.index()), happened.at.time_since_epoch().count()});
    std::visit(
        [this](const auto& what) {
          if constexpr (requires { what.line; }) steps.push_back(what.line);
        },
        happened.what);
    if (const auto* change = std::get_if<event::KeyChanged>(&happened.what);
        change != nullptr && change->expires)
      steps.push_back(change->expires->time_since_epoch().count());
  }
  std::vector<std::int64_t> steps;
};

class StockSurvey {
 public:
  StockSurvey(const Design& design, const Scenario& scenario)
      : design_(with_allowance(design, kMostInstructions)), scenario_(scenario) {
    scenario_.properties = {Property::double_hold};
  }

  // A path that no sampled run takes shows only in the text.
  void add_those_in_text() {
    for (const int number : numbers_beside_stock(design_)) {
      // Every search has the stocks up to its number of requests.
      if (number < scenario_.requests() || number >= kLargestStock || !can_run_with(number + 1)) continue;
      if (number > scenario_.requests()) stocks.insert(number);
      add_from(number + 1);
    }
  }

  void add_by_bisection() {
    constexpr int kMostThresholds = 3;
    if (!can_run_with(kLargestStock)) return;
    const Steps with_plenty = course_with(kLargestStock);
    int low = std::max(1, scenario_.requests());
    for (int found = 0;; ++found) {
      const Steps before = course_with(low);
      if (before == with_plenty) return;
      if (found == kMostThresholds) break;
      int high = kLargestStock;
      while (high - low > 1) {
        const int middle = std::midpoint(low, high);
        (course_with(middle) == before ? low : high) = middle;
      }
      add_from(high);
      low = high;
    }
    stocks.insert(kLargestStock);
  }

  std::set<int> stocks;

 private:
  using Steps = std::vector<std::int64_t>;
  static constexpr std::int64_t kMostInstructions = 20'000'000;

  // From the second, the scenario's requests sell their way down to it.
  void add_from(int threshold) {
    stocks.insert({threshold, std::min(kLargestStock, threshold + scenario_.requests() - 1)});
  }

  // A mistake, such as a list too long to hold, is no way of the design's.
  [[nodiscard]] bool can_run_with(int stock) {
    try {
      if (!programs_) programs_ = exact_programs(design_, scenario_);
      ModelContext context(design_, *programs_, scenario_.with_stock(stock), {});
      Run run(context);
      run.take({Move::arrive}, {});
      wind_down(run);
      return true;
    } catch (const DesignMistake&) {
      return false;
    }
  }

  [[nodiscard]] Steps course_with(int stock) const {
    constexpr std::uint64_t kRuns = 24;
    Course course;
    sample_runs(design_, scenario_.with_stock(stock), kRuns, course, [] { return true; });
    if (*design_.instructions_left <= 0) throw OutOfInstructions{};
    return std::move(course.steps);
  }

  const Design design_;
  Scenario scenario_;
  std::unique_ptr<Programs> programs_;
};

}  // namespace

std::vector<int> stock_thresholds(const Design& design, const Scenario& scenario) {
  StockSurvey survey(design, scenario);
  try {
    survey.add_those_in_text();
    survey.add_by_bisection();
  } catch (const OutOfInstructions&) {  // NOLINT(bugprone-empty-catch): those found so far stand
  }
  return {survey.stocks.begin(), survey.stocks.end()};
}

}  // namespace locklab
