// Reads the expiry times that commands are given.
#pragma once
#include <cstdint>
#include <string_view>

#include "model/servers/redis/commands/database.hpp"

namespace locklab::redis {

enum class Origin : std::uint8_t { now, epoch };

// How a number is to be read as a time. Each is named for the option of SET that asks for it.
struct TimeScale {
  std::string_view option;
  Millis unit;
  Origin origin;
};

inline constexpr TimeScale kPx{"PX", Millis{1}, Origin::now};
inline constexpr TimeScale kEx{"EX", Millis{1000}, Origin::now};
inline constexpr TimeScale kPxAt{"PXAT", Millis{1}, Origin::epoch};
inline constexpr TimeScale kExAt{"EXAT", Millis{1000}, Origin::epoch};

// An option such as PX, with the word after it.
struct ExpiryOption {
  const TimeScale* scale = nullptr;  // null if there is none
  std::string_view amount;

  // Takes words[at] and moves `at` to its amount, or throws a Refusal. If it is repeated, the last counts.
  void read(const Words& words, std::size_t& at);
  [[nodiscard]] bool is_date() const { return scale != nullptr && scale->origin == Origin::epoch; }
  // Throws a Refusal unless the amount is positive and Redis can hold it, and a DesignMistake short of that
  // but past kMaxMillis.
  [[nodiscard]] std::optional<Moment> moment(const Database& database, std::string_view command) const;
};

}  // namespace locklab::redis
