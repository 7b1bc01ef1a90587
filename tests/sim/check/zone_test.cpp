#include "sim/check/zone.hpp"

#include <gtest/gtest.h>

#include <array>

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
  explicit Stored(const Zone& zone) {
    std::vector<char> buffer;
    bytes = zone.store(std::array<std::uint8_t, 1>{1}, std::array{Timing::none, Timing::compared}, buffer);
  }
  [[nodiscard]] ZoneView view() const { return ZoneView(bytes); }
  std::string bytes;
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
    return Stored(zone).bytes;
  };
  EXPECT_EQ(aged(101), aged(5000));
  EXPECT_NE(aged(100), aged(101));
}

TEST(Zone, ASpanThatNoFloatHoldsIsStoredToTheMillisecond) {
  constexpr Bound kMonth = 31.0 * 24 * 3600 * 1000;
  const Stored longer(ahead_by(1, kMonth + 1));
  EXPECT_EQ(longer.view().at(1, 0), kMonth + 1);
  EXPECT_FALSE(Stored(ahead_by(1, kMonth)).view().includes(longer.view()));
  EXPECT_TRUE(longer.view().includes(Stored(ahead_by(1, 2)).view()));
}

TEST(Zone, AnInstantCanBeAddedAgainAndAgain) {
  Zone zone = ahead_by(2, 5);
  std::size_t last = 1;
  for (int added = 0; added < 20; ++added) last = zone.add_instant(last, 1, 3);
  EXPECT_EQ(zone.at(last, 0), 65);
  EXPECT_EQ(zone.at(0, last), -22);
}

TEST(Zone, AHullIncludesBothAndWhatLiesBetween) {
  const Stored early(ahead_by(1, 2));
  const Stored late(ahead_by(8, 9));
  EXPECT_FALSE(early.view().includes(late.view()));
  Zone hull;
  std::vector<std::uint8_t> instants;
  std::vector<Timing> timings;
  hull.assign_hull(early.view(), late.view(), instants, timings);
  EXPECT_EQ(Stored(hull).bytes, Stored(ahead_by(1, 9)).bytes);
  EXPECT_TRUE(Stored(hull).view().includes(late.view()));
}

}  // namespace
}  // namespace locklab::checking
