// What a design may do that an exhaustive search cannot follow, and what would let it.
#pragma once
#include <cstdint>
#include <optional>

#include "model/support/wording.hpp"

namespace locklab {

// In the order of the table.
enum class Obstacle : std::uint8_t {
  exact_clock,
  fixed_date,
  clock_in_setup,
  fine_timing,
  server_clock,
  part_of_time,
  digits_of_time,
  look_alike_digits,
  rounding,
  exact_value,
  many_values,
  vast_range,
  drifting_clock,
  ever_more_symbols,
  too_many_timers,
  many_orders,
  endless_change,
  fails_when_idle,
};

struct Cure {
  Wording advice;
  std::string_view code;  // its one value
};

struct ObstacleInfo {
  std::string_view name;  // in the Lua runtime and in shards
  Wording what;           // after "the design"
  Cure cure;
};

const ObstacleInfo& info_of(Obstacle obstacle);
std::optional<Obstacle> obstacle_named(std::string_view name);

}  // namespace locklab
