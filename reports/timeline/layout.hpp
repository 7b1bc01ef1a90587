// Where a chart's things stand, in pixels, with room for their labels in either language.
//
// Events at one instant stand side by side in their order. Time passes only in the gaps between them, whose
// width grows with the logarithm of their length, so that 1 ms and 30 s can both be read.
#pragma once
#include "reports/timeline/chart.hpp"

namespace locklab::chart {

inline constexpr int kAxisHeight = 26;
inline constexpr int kLanePadding = 9;
inline constexpr int kMarkHeight = 34;
inline constexpr int kBarHeight = 19;
inline constexpr int kRowGap = 3;
inline constexpr int kLabelInset = 6;
inline constexpr int kNumberRadius = 9;

struct Extent {
  int from = 0;
  int to = 0;
  [[nodiscard]] int size() const { return to - from; }
  [[nodiscard]] int middle() const { return (from + to) / 2; }
};

struct Gap {
  Extent x;
  Phrase label;
};

struct LaneBox {
  Extent y;
  int first_bar = 0;  // the top of row 0, under the marks if there are any
};

struct Layout {
  int width = 0;
  int height = 0;
  int names_width = 0;
  std::map<Place, Extent> places;
  std::vector<Gap> gaps;
  std::map<LaneId, LaneBox> lanes;

  [[nodiscard]] int x(Place place) const { return places.at(place).middle(); }
};

int width_of(const Mark& mark);
Layout lay_out(const Chart& chart);

}  // namespace locklab::chart
