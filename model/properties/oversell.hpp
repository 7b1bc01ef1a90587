// oversell: a product never has more orders than it had stock.
#pragma once
#include "model/properties/observations.hpp"
#include "model/spec/scenario.hpp"

namespace locklab {

struct Oversell {
  std::vector<int> orders;  // by product, up to the last that has any

  std::optional<Violation> see(const observed::Ordered& ordered, const Scenario& scenario) {
    const std::size_t product = ordered.by.product;
    if (orders.size() <= product) orders.resize(product + 1);
    if (++orders[product] <= scenario.stock) return std::nullopt;
    return Violation{Property::oversell};
  }

  static void layout(auto& self, auto& way) { way(self.orders); }
  bool operator==(const Oversell&) const = default;
};

}  // namespace locklab
