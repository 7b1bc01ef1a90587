#include "sim/check/reductions.hpp"

#include <algorithm>

namespace locklab::checking {

void order_clients(World& world, MergedPrograms& programs, const OpenTimeline& time,
                   std::vector<ClientId>& order) {
  const auto lateness = [&](Moment mine, Moment other) {
    constexpr Bound kFar = Bound{1} << 40U;
    return std::min(time.lead(mine, other), kFar) - std::min(time.lead(other, mine), kFar);
  };
  world.order_clients([&](std::uint32_t program) { return programs.hash(program); }, lateness, time.now(),
                      order);
}

bool SleepSet::has(const Choice& choice) const {
  if (choice.move != Move::crash && choice.move != Move::execute) return false;
  return ((choice.move == Move::crash ? crashes : calls) >> index(choice.thread.client) & 1U) != 0;
}

int server_rank(NodeId server) { return server == kShop ? 1 : 2 + static_cast<int>(index(server)); }

// Only with no latency are two calls at one instant, so that either order has the same times.
SleepSet sleep_set_after(const World& world, ClientId mover, int reached, std::span<const ClientId> order) {
  SleepSet sleep_set;
  if (world.scenario().latency > Millis{0} || world.phase() != Phase::open) return sleep_set;
  for (int place = 0; place < world.scenario().clients; ++place) {
    const ClientId client = order.empty() ? static_cast<ClientId>(place) : order[place];
    if (client == mover) continue;
    const ClientView other = world.client(client);
    sleep_set.crashes |= 1 << place;
    const bool only_calls = other.slots() == 1 && other.wait_of(0) == Wait::sending;
    if (only_calls && server_rank(other.server_of(0)) < reached) sleep_set.calls |= 1 << place;
  }
  return sleep_set;
}

}  // namespace locklab::checking
