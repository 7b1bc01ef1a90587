// Sleep sets: of two steps that commute, only one order is tried.
#pragma once
#include "sim/check/state_vector.hpp"

namespace locklab::checking {

// Of two calls that commute, the one to the server of lower rank goes first. Clients could not give that
// order, since they are renamed.
constexpr int server_rank(NodeId server) { return server == kShop ? 1 : 2 + static_cast<int>(index(server)); }

// Choices that need not be tried in a state, because the step that led to it commutes with them, and the
// other order is tried. Each has a bit for a client.
struct SleepSet {
  std::uint16_t crashes = 0;
  std::uint16_t calls = 0;

  [[nodiscard]] bool has(const Choice& choice) const {
    if (choice.move != Move::crash && choice.move != Move::execute) return false;
    return ((choice.move == Move::crash ? crashes : calls) >> index(choice.thread.client) & 1U) != 0;
  }

  // In the state after a step of `mover` that reached the server of rank `reached` (0: none).
  static SleepSet after(const StateVector& state, ClientId mover, int reached) {
    SleepSet sleep_set;
    for (std::size_t place = 0; place < state.clients(); ++place) {
      if (place == index(mover)) continue;
      sleep_set.crashes |= 1 << place;
      const std::optional<NodeId> called = state.shape(part_of(static_cast<ClientId>(place))).only_calls;
      if (called && server_rank(*called) < reached) sleep_set.calls |= 1 << place;
    }
    return sleep_set;
  }
};

}  // namespace locklab::checking
