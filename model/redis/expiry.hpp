// Reads the expiry times that commands are given.
#pragma once
#include <cstdint>
#include <string_view>

#include "model/time.hpp"

namespace locklab::redis {

inline constexpr Millis kSecond{1000};
inline constexpr Millis kMillisecond{1};

enum class Origin : std::uint8_t { now, epoch };

[[noreturn]] void refuse_expiry(std::string_view command);

// `count` units after `origin`. Throws a Refusal where Redis would overflow, and a DesignMistake short of
// that but past kMaxMillis.
Millis expiry_span(std::int64_t count, Millis unit, Origin origin, std::string_view command);

}  // namespace locklab::redis
