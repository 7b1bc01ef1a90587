// duplicate-order: no user has two orders.
#pragma once
#include "model/properties/observations.hpp"

namespace locklab {

struct DuplicateOrder {
  std::vector<std::uint8_t> buyers;  // sorted

  std::optional<Violation> see(const observed::Ordered& ordered) {
    const std::uint8_t user = ordered.by.user;
    if (std::ranges::binary_search(buyers, user)) return Violation{Property::duplicate_order};
    if (user != 0) buyers.insert(std::ranges::upper_bound(buyers, user), user);
    return std::nullopt;
  }

  static void layout(auto& self, auto& way) { way(self.buyers); }
  bool operator==(const DuplicateOrder&) const = default;
};

}  // namespace locklab
