#include "reports/pages/sale_chart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/web/markup.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/page_messages.hpp"

namespace locklab {
namespace {

// From 0 to a round value, with at most five round steps.
class Axis {
 public:
  explicit Axis(std::int64_t most) {
    constexpr int kMostSteps = 5;
    for (int turn = 0; step_ * kMostSteps < most; ++turn) step_ = turn % 3 == 1 ? step_ * 5 / 2 : step_ * 2;
    end_ = std::max<std::int64_t>(1, (most + step_ - 1) / step_) * step_;
  }

  [[nodiscard]] double percent(std::int64_t value) const {
    return 100 * static_cast<double>(value) / static_cast<double>(end_);
  }
  [[nodiscard]] std::string ticks(const auto& label) const {
    std::string markup;
    for (std::int64_t value = 0; value <= end_; value += step_)
      markup += fmt::format(R"(<span style="--at:{:.1f}%">{}</span>)", percent(value), html(label(value)));
    return markup;
  }

 private:
  std::int64_t step_ = 1;
  std::int64_t end_ = 1;
};

// The value from then on.
struct Level {
  Micros from{};
  std::int64_t value = 0;
};

Phrase fine_time(std::int64_t micros) {
  constexpr std::int64_t kMilli = 1'000;
  if (micros % kMilli == 0 || micros >= kMilli * kMilli) return as_phrase(Millis{micros / kMilli});
  return plain(fmt::format("{:g}ms", static_cast<double>(micros) / kMilli));
}

// The picture is 100 by 100, and is stretched to fit. Its labels stand outside it, so that none is distorted.
std::string sale_chart(const StressResult& result, const Phrase& title, const std::vector<Level>& levels,
                       Micros span, std::optional<std::int64_t> limit = {}) {
  std::int64_t most = limit.value_or(0);
  for (const Level& level : levels) most = std::max(most, level.value);
  const Axis up(most);
  const Axis along(span.count());
  const auto y = [&](std::int64_t value) { return 100 - up.percent(value); };
  const auto band = [&](std::int64_t low, std::int64_t high) {
    std::string path = fmt::format("M0 {:.1f}", y(low));
    for (const auto& [from, value] : levels)
      path += fmt::format("H{:.2f}V{:.1f}", along.percent(from.count()), y(std::clamp(value, low, high)));
    return path + fmt::format("H{:.2f}V{:.1f}z", along.percent(span.count()), y(low));
  };
  std::string strikes;
  for (const StressResult::Strike& strike : result.strikes) {
    if (strike.at <= span) strikes += fmt::format("M{:.2f} 0V100", along.percent(Micros{strike.at}.count()));
  }
  const std::optional<Micros> moment = limit ? result.oversold_at : std::nullopt;
  const double marked = along.percent(moment.value_or(Micros{}).count());
  return fill_template(
      "sale-chart.html",
      {{"title",
        html(moment ? msg::kNextSentence(title, msg::kOversoldAt(fine_time(moment->count()))) : title)},
       {"up", up.ticks([](std::int64_t value) { return as_phrase(value); })},
       {"along", along.ticks(fine_time)},
       {"area", band(0, limit.value_or(most))},
       {"excess", limit && most > *limit ? band(*limit, most) : ""},
       {"strikes", strikes},
       {"limit", limit ? fmt::format("M0 {:.1f}H100", y(*limit)) : ""},
       {"moment", moment ? fmt::format("M{:.2f} 0V100", marked) : ""},
       {"marker", moment ? fmt::format(R"(<span style="--at:{:.2f}%">▼</span>)", marked) : ""}});
}

// The orders may all come in the first moments of a sale, so their chart ends soon after the last.
std::string orders_chart(const StressResult& result) {
  constexpr std::size_t kMostLevels = 400;
  const std::vector<Micros>& times = result.order_times;
  const std::int64_t stock = std::int64_t{result.scenario.stock} * result.scenario.products;
  std::vector<Level> levels;
  for (std::size_t count = 1; count <= times.size(); ++count) {
    const auto value = static_cast<std::int64_t>(count);
    if (count % (times.size() / kMostLevels + 1) == 0 || count == times.size() || value == stock + 1)
      levels.push_back({times[count - 1], value});
  }
  const Micros span = times.empty() ? result.duration : std::min(result.duration, times.back() * 5 / 4);
  return sale_chart(result, msg::kOrdersChart(stock), levels, span, stock);
}

}  // namespace

std::string sale_charts(const StressResult& result) {
  std::vector<Level> requests;
  std::vector<Level> latencies;
  Micros at{};
  for (const StressResult::Interval& interval : result.series) {
    requests.push_back({at, interval.requests});
    latencies.push_back(
        {at, interval.latency ? std::chrono::ceil<Millis>(interval.latency->p99).count() : 0});
    at += result.interval;
  }
  return orders_chart(result) + sale_chart(result, msg::kRequestsChart(result.interval), requests, at) +
         sale_chart(result, msg::kLatencyChart(), latencies, at);
}

}  // namespace locklab
