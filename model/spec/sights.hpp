// What an invariant sees beyond the shop, the holds and the keys. Each makes a search larger, so a world
// keeps only those that the invariant names.
#pragma once
#include <array>
#include <string_view>

#include "model/support/enum_set.hpp"

namespace locklab {

enum class Sight : std::uint8_t { ttls, writers, touchers, requests, threads };
using Sights = EnumSet<Sight>;

// In that order, as fields of `world`.
inline constexpr auto kSightNames =
    std::to_array<std::string_view>({"ttls", "writers", "touchers", "requests", "threads"});

// They tell one request from another, also once it has ended.
inline constexpr Sights kSightsOfRequests{Sight::writers, Sight::touchers, Sight::requests, Sight::threads};

}  // namespace locklab
