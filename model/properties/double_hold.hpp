// double-hold: shared holders get on with each other, and of the others as many may be inside as the scenario
// allows.
#pragma once
#include <span>

#include "model/properties/observations.hpp"
#include "model/spec/scenario.hpp"

namespace locklab {

struct DoubleHold {
  std::vector<Hold> holds;  // by client, and then in the order of entry

  // A holder that enters the same lock again only changes its hold.
  std::optional<Violation> see(const observed::Entered& entered, const Scenario& scenario);
  void see(const observed::Left& left);
  void see(const observed::Exited& exited);

  // The violation that it would be for this hold to begin now.
  [[nodiscard]] std::optional<Violation> judge(const Hold& entrant, const Scenario& scenario) const;
  [[nodiscard]] std::span<const Hold> holds_of(ClientId client) const;

  void sort_clients(const ClientOrder& order);
  static void layout(auto& self, auto& way) { way(self.holds); }
  bool operator==(const DoubleHold&) const = default;
};

}  // namespace locklab
