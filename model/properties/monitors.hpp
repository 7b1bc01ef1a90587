// The monitors that keep state or judge safety, as one value. The world, the probe and the sale each have
// one.
#pragma once
#include "model/properties/double_hold.hpp"
#include "model/properties/duplicate_order.hpp"
#include "model/properties/lost_update.hpp"
#include "model/properties/oversell.hpp"
#include "model/properties/stuck.hpp"

namespace locklab {

struct Monitors {
  DoubleHold double_hold;
  Oversell oversell;
  LostUpdate lost_update;
  DuplicateOrder duplicate_order;
  Stuck stuck;

  // Feeds each monitor that has a see() for it, and adds what they find of the scenario's properties.
  void see(const Observation& observation, const Scenario& scenario, std::vector<Violation>& found);

  // Drops what only a property that is not judged needs.
  void keep_only(Properties judged);
  void canonicalize(const Canonicalizer& canonicalizer) { lost_update.canonicalize(canonicalizer); }
  void mention_clients(ClientMentions& mentions) const { lost_update.mention_clients(mentions); }
  void sort_clients(const ClientOrder& order);

  static void layout(auto& self, auto& way) {
    way(self.double_hold, self.oversell, self.lost_update, self.duplicate_order);
    way.unless_default(self.stuck);
  }
  bool operator==(const Monitors&) const = default;
};

// The properties that could not be violated without such an observation, so that it puts them to the test.
Properties exercised_by(const Observation& observation);

}  // namespace locklab
