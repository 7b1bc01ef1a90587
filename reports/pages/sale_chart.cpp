#include "reports/pages/sale_chart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/web/markup.hpp"
#include "reports/words/page_messages.hpp"

namespace locklab {
namespace {

// The picture is 100 by 100, and is stretched to fit. Its labels stand outside it, so that none is distorted.
std::string sale_chart(const StressResult& result, const Phrase& title,
                       const std::vector<std::int64_t>& values, std::optional<std::int64_t> limit = {}) {
  std::int64_t top = std::max<std::int64_t>(1, limit.value_or(0));
  for (const std::int64_t value : values) top = std::max(top, value);
  const Millis span = std::max(Millis{1}, result.interval * std::ssize(values));
  const auto x = [&](Millis at) {
    return 100 * static_cast<double>(at.count()) / static_cast<double>(span.count());
  };
  const auto y = [&](std::int64_t value) {
    return 100 - 100 * static_cast<double>(value) / static_cast<double>(top);
  };

  std::string area;
  Millis end{};
  for (const std::int64_t value : values)
    area += fmt::format("V{:.1f}H{:.2f}", y(value), x(end += result.interval));
  std::string strikes;
  for (const StressResult::Strike& strike : result.strikes)
    strikes += fmt::format("M{:.2f} 0V100", x(std::min(strike.at, span)));
  return fill_template("sale-chart.html", {{"title", html(title)},
                                           {"top", html(as_phrase(top))},
                                           {"area", area},
                                           {"strikes", strikes},
                                           {"limit", limit ? fmt::format("M0 {:.1f}H100", y(*limit)) : ""},
                                           {"end", html(as_phrase(span))}});
}

}  // namespace

std::string sale_charts(const StressResult& result) {
  std::vector<std::int64_t> orders;
  std::vector<std::int64_t> requests;
  std::vector<std::int64_t> latencies;
  for (const StressResult::Interval& interval : result.series) {
    orders.push_back((orders.empty() ? 0 : orders.back()) + interval.orders);
    requests.push_back(interval.requests);
    latencies.push_back(interval.latency ? std::chrono::ceil<Millis>(interval.latency->p99).count() : 0);
  }
  const std::int64_t stock = std::int64_t{result.scenario.stock} * result.scenario.products;
  return sale_chart(result, msg::kOrdersChart(stock), orders, stock) +
         sale_chart(result, msg::kRequestsChart(result.interval), requests) +
         sale_chart(result, msg::kLatencyChart(), latencies);
}

}  // namespace locklab
