#include "real/stress/timings.hpp"

#include <algorithm>

namespace locklab::real::stress {
namespace {

// By nearest rank, so that each figure is one that was measured.
std::optional<Latency> percentiles(std::vector<Micros> times) {
  if (times.empty()) return std::nullopt;
  std::ranges::sort(times);
  const auto at = [&](std::size_t percent) { return times[(times.size() * percent + 99) / 100 - 1]; };
  return Latency{at(50), at(90), at(99), times.back()};
}

Millis round_interval(Micros duration) {
  constexpr int kMostIntervals = 100;
  for (Millis power{1};; power *= 10) {
    for (const int times : {1, 2, 5}) {
      if (duration < power * times * kMostIntervals) return power * times;
    }
  }
}

}  // namespace

void add_timings(StressResult& result, std::span<const Timed> requests, std::span<const Micros> orders) {
  result.interval = round_interval(result.duration);
  const auto place_of = [&](Micros at) { return static_cast<std::size_t>(at / result.interval); };
  result.series.resize(place_of(result.duration) + 1);
  std::vector<Micros> all;
  std::vector<std::vector<Micros>> by_interval(result.series.size());
  for (const Timed& request : requests) {
    all.push_back(request.took);
    by_interval.at(place_of(request.ended)).push_back(request.took);
  }
  result.latency = percentiles(std::move(all));
  for (std::size_t place = 0; place < by_interval.size(); ++place)
    result.series[place] = {std::ssize(by_interval[place]), 0, percentiles(by_interval[place])};
  result.order_times.assign(orders.begin(), orders.end());
  for (const Micros at : orders) ++result.series.at(place_of(at)).orders;
}

}  // namespace locklab::real::stress
