#include "reports/timeline/layout.hpp"

#include <algorithm>
#include <bit>

#include "reports/words/characters.hpp"

namespace locklab::chart {
namespace {

constexpr int kNoteWidth = 12;
constexpr int kMarkMargin = 5;

// Enough for the widest common fonts at the size that timeline.css sets.
int text_width(const Phrase& label) { return std::max(columns(label.en), columns(label.zh)) * 29 / 4; }

// The width of each place that shows something.
std::map<Place, int> widths_of_places(const Chart& chart) {
  std::map<Place, int> widths;
  const auto need = [&](Place place, int width) { widths[place] = std::max(widths[place], width); };
  for (const Place place : chart.lines) need(place, kNoteWidth);
  for (const Mark& mark : chart.marks) need(mark.place, width_of(mark) + 2 * kMarkMargin);
  for (const Banner& banner : chart.banners) need(banner.place, text_width(banner.label) + 2 * kLabelInset);
  for (const Bar& bar : chart.bars) {
    need(bar.from, 0);
    need(bar.to, 0);
  }
  for (const Stop& stop : chart.stops) need(stop.to, 0);
  for (const Exchange& exchange : chart.exchanges) {
    need(exchange.sent, kNoteWidth);
    if (exchange.received) need(*exchange.received, kNoteWidth);
  }
  need(0, 0);
  need(chart.times.size() - 1, 0);
  return widths;
}

Gap gap_at(int x, Millis length) {
  const Phrase label = plain("+" + duration_text(length));
  const auto doublings = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length.count())));
  return {{x, x + std::max(text_width(label) + 2 * kLabelInset, 5 * doublings)}, label};
}

void place_columns(const Chart& chart, Layout& layout) {
  std::multimap<Place, const Bar*> ending;
  for (const Bar& bar : chart.bars) ending.emplace(bar.to, &bar);
  int x = layout.names_width + kLabelInset;
  Instant now{};
  for (const auto& [place, width] : widths_of_places(chart)) {
    if (chart.times[place] > now) {
      x = layout.gaps.emplace_back(gap_at(x, chart.times[place] - now)).x.to;
      now = chart.times[place];
    }
    for (auto [entry, last] = ending.equal_range(place); entry != last; ++entry) {
      const Bar& bar = *entry->second;
      x = std::max(x, layout.x(bar.from) + text_width(bar.label) + kLabelInset - width / 2);
    }
    layout.places[place] = {x, x + width};
    x += width;
  }
  layout.width = x;
}

void place_lanes(const Chart& chart, Layout& layout) {
  int y = kAxisHeight;
  for (const auto& [id, name] : chart.lanes) {
    int rows = 0;
    for (const Bar& bar : chart.bars) {
      if (bar.lane == id) rows = std::max(rows, bar.row + 1);
    }
    const bool has_marks = std::ranges::count(chart.marks, id, &Mark::lane) > 0;
    const int first_bar = y + kLanePadding + (has_marks ? kMarkHeight + kRowGap : 0);
    const int bottom =
        first_bar + std::max(rows, has_marks ? 0 : 1) * (kBarHeight + kRowGap) - kRowGap + kLanePadding;
    layout.lanes[id] = {{y, bottom}, first_bar};
    layout.names_width = std::max(layout.names_width, text_width(name) + 4 * kLabelInset);
    y = bottom;
  }
  layout.height = y;
}

}  // namespace

int width_of(const Mark& mark) {
  return std::max(text_width(mark.title), text_width(mark.detail)) + 2 * kLabelInset + kNumberRadius;
}

Layout lay_out(const Chart& chart) {
  Layout layout;
  place_lanes(chart, layout);
  place_columns(chart, layout);
  return layout;
}

}  // namespace locklab::chart
