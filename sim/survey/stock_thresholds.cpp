#include "sim/survey/stock_thresholds.hpp"

#include <numeric>
#include <set>

#include "sim/random/sampling.hpp"
#include "sim/run/follow.hpp"

namespace locklab {
namespace {

// The kinds of a run's events, and the lines that made them.
struct Course final : Observer {
  void see(const Event& event) override {
    steps.push_back(static_cast<int>(event.what.index()));
    std::visit(
        [this](const auto& what) {
          if constexpr (requires { what.line; }) steps.push_back(what.line);
        },
        event.what);
  }
  std::vector<int> steps;
};

std::vector<int> course_with(const Design& design, const Scenario& scenario, int stock) {
  Course course;
  try {
    ModelContext context(design, scenario.with_stock(stock));
    Run run(context, &course);
    run.take({Move::arrive}, {});
    wind_down(run);
  } catch (const DesignMistake&) {
    return {};
  }
  return std::move(course.steps);
}

}  // namespace

std::vector<int> stock_thresholds(const Design& design, const Scenario& scenario) {
  constexpr int kLargestStock = 1'000'000;
  constexpr int kMostThresholds = 3;
  constexpr std::int64_t kMostInstructions = 5'000'000;
  const Design metered = with_allowance(design, kMostInstructions);
  Scenario calm = scenario;
  calm.faults = {};
  calm.properties = {Property::double_hold};
  std::set<int> stocks;
  try {
    const std::vector<int> with_plenty = course_with(metered, calm, kLargestStock);
    int low = std::max(1, scenario.requests());
    for (int found = 0; found < kMostThresholds; ++found) {
      const std::vector<int> before = course_with(metered, calm, low);
      // A mistake, such as a list too long to hold, is no way of the design's.
      if (before == with_plenty || with_plenty.empty()) break;
      int high = kLargestStock;
      while (high - low > 1) {
        const int middle = std::midpoint(low, high);
        (course_with(metered, calm, middle) == before ? low : high) = middle;
      }
      stocks.insert({high, std::min(kLargestStock, high + scenario.requests() - 1)});
      low = high;
    }
  } catch (const OutOfInstructions&) {
    return {};
  }
  return {stocks.begin(), stocks.end()};
}

}  // namespace locklab
