// Time is whole milliseconds. A run's own time and a wall clock's reading are different types, because a
// wall clock can jump.
#pragma once
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace locklab {

using Millis = std::chrono::milliseconds;

struct RunClock {};
struct WallClock {};
using Instant = std::chrono::time_point<RunClock, Millis>;       // zero when the run begins
using WallInstant = std::chrono::time_point<WallClock, Millis>;  // zero in 1970

// What every wall clock reads when a run begins.
inline constexpr WallInstant kWallStart{Millis{1'800'000'000'000}};

// The reading at `at` of a wall clock that has jumped ahead by `skew` in all.
constexpr WallInstant wall_reading(Instant at, Millis skew) {
  return kWallStart + at.time_since_epoch() + skew;
}

// How much faster than real time a clock runs, in hundredths of a percent.
enum class Drift : std::int16_t {};

// What such a clock shows once `real` has passed, and the longest real time in which it shows no more than
// `shown`.
Millis shown_after(Millis real, Drift drift);
Millis real_time_for(Millis shown, Drift drift);

// Reads "30s", "1.5s", "250ms", "2m" or "1h". `what` names the value in the InputError.
Millis parse_duration(std::string_view text, std::string_view what);

// Exact text that parse_duration reads back: "250ms", "30s", "30.001s", "90s", "2h".
std::string duration_text(Millis duration);

// "2%", "0.25%", "-2%".
std::string drift_text(Drift drift);

}  // namespace locklab
