#include "model/properties/double_hold.hpp"

namespace locklab {
namespace {

ClientId client_of(const Hold& hold) { return hold.holder.client; }

}  // namespace

std::optional<Violation> DoubleHold::judge(const Hold& entrant, const Scenario& scenario) const {
  int room = scenario.holders - 1;
  for (const Hold& rival : holds) {
    if (rival.key != entrant.key || rival.holder == entrant.holder) continue;
    if (rival.shared != entrant.shared || (!entrant.shared && --room < 0))
      return Violation{Property::double_hold, client_of(rival)};
  }
  return std::nullopt;
}

std::optional<Violation> DoubleHold::see(const observed::Entered& entered, const Scenario& scenario) {
  const Hold& hold = entered.hold;
  see(observed::Left{hold.holder, hold.key});
  const std::optional<Violation> violation = judge(hold, scenario);
  holds.insert(std::ranges::upper_bound(holds, client_of(hold), {}, client_of), hold);
  return violation;
}

void DoubleHold::see(const observed::Left& left) {
  std::erase_if(holds, [&](const Hold& hold) { return hold.holder == left.holder && hold.key == left.key; });
}

void DoubleHold::see(const observed::Exited& exited) {
  std::erase_if(holds, [&](const Hold& hold) { return client_of(hold) == exited.client; });
}

std::span<const Hold> DoubleHold::holds_of(ClientId client) const {
  return std::ranges::equal_range(holds, client, {}, client_of);
}

void DoubleHold::sort_clients(const ClientOrder& order) { order.sort(holds, client_of); }

}  // namespace locklab
