#include "model/properties/monitors.hpp"

#include "model/properties/foreign_release.hpp"

namespace locklab {
namespace {

template <class Monitor, class Seen>
std::optional<Violation> feed(Monitor& monitor, const Seen& seen, const Scenario& scenario) {
  if constexpr (requires { monitor.see(seen, scenario); }) {
    return monitor.see(seen, scenario);
  } else if constexpr (requires { monitor.see(seen).has_value(); }) {
    return monitor.see(seen);
  } else {
    if constexpr (requires { monitor.see(seen); }) monitor.see(seen);
    return std::nullopt;
  }
}

}  // namespace

void Monitors::see(const Observation& observation, const Scenario& scenario, std::vector<Violation>& found) {
  const auto keep = [&](const std::optional<Violation>& violation) {
    if (violation && scenario.properties.has(violation->property)) found.push_back(*violation);
  };
  const auto feed_all = [&](auto&&... monitor) {
    std::visit([&](const auto& seen) { (keep(feed(monitor, seen, scenario)), ...); }, observation);
  };
  feed_all(double_hold, oversell, lost_update, duplicate_order, ForeignRelease{});
}

void Monitors::keep_only(Properties judged) {
  if (!judged.has(Property::lost_update)) lost_update.up_to_date.clear();
}

void Monitors::sort_clients(const ClientOrder& order) {
  double_hold.sort_clients(order);
  lost_update.sort_clients(order);
}

Properties exercised_by(const Observation& observation) {
  if (std::holds_alternative<observed::Ordered>(observation))
    return {Property::oversell, Property::duplicate_order};
  const auto* write = std::get_if<observed::WroteStock>(&observation);
  return write != nullptr && !write->relative ? Properties{Property::lost_update} : Properties{};
}

}  // namespace locklab
