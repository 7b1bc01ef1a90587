// Symmetry among clients, and sleep sets.
#pragma once
#include <vector>

#include "model/lua/programs/merged_programs.hpp"
#include "model/world/world.hpp"
#include "sim/check/open_timeline.hpp"

namespace locklab::checking {

// World::order_clients, by what a search knows of programs and times.
void order_clients(World& world, MergedPrograms& programs, const OpenTimeline& time,
                   std::vector<ClientId>& order);

// Choices that need not be tried in a state, because the step that led to it commutes with them, and the
// other order is tried. Each has a bit for a client.
struct SleepSet {
  std::uint16_t crashes = 0;
  std::uint16_t calls = 0;

  [[nodiscard]] bool has(const Choice& choice) const;
};

// Of two calls that commute, the one to the server of lower rank goes first. Clients could not give that
// order, since they are renamed.
int server_rank(NodeId server);

// After a step of `mover` that reached the server of rank `reached` (0: none). `order` is as above.
SleepSet sleep_set_after(const World& world, ClientId mover, int reached, std::span<const ClientId> order);

}  // namespace locklab::checking
