#include "sim/check/zone.hpp"

#include <gtest/gtest.h>

namespace locklab::checking {
namespace {

// Now, and one instant that is `low` to `high` ahead of it.
Zone ahead_by(Bound low, Bound high) {
  Zone zone;
  zone.assign_unbounded(2);
  zone.tighten(1, 0, high);
  zone.tighten(0, 1, -low);
  return zone;
}

struct Stored {
  explicit Stored(const Zone& zone) { zone.store(std::array<std::uint8_t, 1>{1}, words); }
  [[nodiscard]] ZoneView view() const { return ZoneView(bytes_of(words)); }
  std::vector<Bound> words;
};

TEST(Zone, ABoundTightensThoseThatFollowFromIt) {
  Zone zone = ahead_by(2, 5);
  const std::size_t third = zone.add_instant();
  EXPECT_EQ(zone.at(third, 0), kUnbounded);
  zone.tighten(third, 1, 10);
  EXPECT_EQ(zone.at(third, 0), 15);
}

TEST(Zone, TimeStopsAtAnExactTimerButRunsPastATtl) {
  Zone timer = ahead_by(5, 5);
  timer.elapse(std::array{Timing::none, Timing::exact}, {});
  EXPECT_EQ(timer.at(0, 1), 0);
  Zone ttl = ahead_by(5, 5);
  ttl.elapse(std::array{Timing::none, Timing::compared}, {});
  EXPECT_EQ(ttl.at(0, 1), kUnbounded);
  EXPECT_EQ(ttl.at(1, 0), 5);
}

TEST(Zone, SymbolicTimesPastTheHorizonAreAlike) {
  const auto aged = [](Bound age) {
    Zone zone = ahead_by(-age, -age);
    zone.elapse(std::array{Timing::none, Timing::measured}, Millis{100});
    return Stored(zone).words;
  };
  EXPECT_EQ(aged(101), aged(5000));
  EXPECT_NE(aged(100), aged(101));
}

TEST(Zone, AHullIncludesBothAndWhatLiesBetween) {
  const Stored early(ahead_by(1, 2));
  const Stored late(ahead_by(8, 9));
  EXPECT_FALSE(early.view().includes(late.view()));
  Zone hull;
  std::vector<std::uint8_t> instants;
  hull.assign_hull(early.view(), late.view(), instants);
  EXPECT_EQ(Stored(hull).words, Stored(ahead_by(1, 9)).words);
  EXPECT_TRUE(Stored(hull).view().includes(late.view()));
}

}  // namespace
}  // namespace locklab::checking
