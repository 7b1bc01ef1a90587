#include "model/support/time.hpp"

#include <gtest/gtest.h>

#include "tests/model/refusal.hpp"

namespace locklab {
namespace {

using namespace std::chrono_literals;

Millis lease(std::string_view text) { return parse_duration(text, "--lease"); }
std::string lease_refusal(std::string_view text) {
  return refusal([&] { lease(text); });
}

TEST(Time, ADurationIsANumberAndAUnit) {
  EXPECT_EQ(lease("250ms"), 250ms);
  EXPECT_EQ(lease("1.5s"), 1500ms);
  EXPECT_EQ(lease(".001s"), 1ms);
  EXPECT_EQ(lease("2m"), 120s);
  EXPECT_EQ(lease("0.25h"), 15min);
  EXPECT_EQ(lease(" 30 S "), 30s);
  EXPECT_EQ(lease("999999999999h"), 999'999'999'999h);
}

TEST(Time, ABadDurationGetsCauseAndCure) {
  EXPECT_EQ(lease_refusal("30"), "--lease 30 has no unit: write 30s or 30ms");
  EXPECT_EQ(lease_refusal("30sec"), "--lease 30sec has an unknown unit: use ms, s, m or h");
  EXPECT_EQ(lease_refusal("1m30s"), "--lease 1m30s has an unknown unit: use ms, s, m or h");
  EXPECT_EQ(lease_refusal("-1s"), "--lease -1s is negative: write 0s or more");
  EXPECT_EQ(lease_refusal("0.5ms"),
            "--lease 0.5ms is finer than locklab's clock: round it to whole milliseconds");
  EXPECT_EQ(lease_refusal("9999999999999h"), "--lease 9999999999999h has too many digits: write at most 12");
  EXPECT_EQ(lease_refusal(""),
            "--lease \"\" is not a duration: write a number and a unit, such as 30s or 250ms");
}

TEST(Time, TextIsExactAndPlain) {
  EXPECT_EQ(duration_text(0ms), "0s");
  EXPECT_EQ(duration_text(250ms), "250ms");
  EXPECT_EQ(duration_text(1500ms), "1.5s");
  EXPECT_EQ(duration_text(30'001ms), "30.001s");
  EXPECT_EQ(duration_text(60s), "60s");
  EXPECT_EQ(duration_text(2h), "2h");
  EXPECT_EQ(duration_text(-1500ms), "-1.5s");
}

TEST(Time, TextReadsBack) {
  for (Millis duration{}; duration < 100h; duration += duration / 500 + 1ms)
    ASSERT_EQ(lease(duration_text(duration)), duration);
}

TEST(Drift, RealTimeIsTheLongestThatShowsNoMore) {
  for (const int rate : {-9000, -1, 0, 200, 9000}) {
    const auto drift = static_cast<Drift>(rate);
    for (const std::int64_t count :
         {std::int64_t{-7}, std::int64_t{0}, std::int64_t{30'000}, std::int64_t{1} << 56}) {
      const Millis real = real_time_for(Millis{count}, drift);
      EXPECT_LE(shown_after(real, drift).count(), count);
      EXPECT_GT(shown_after(real + Millis{1}, drift).count(), count);
    }
  }
  EXPECT_EQ(shown_after(Millis{1000}, Drift{200}).count(), 1020);
}

}  // namespace
}  // namespace locklab
