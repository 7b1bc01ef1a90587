// What all the worlds of one search share: the scenario, and caches. One thread may use it at a time.
#pragma once
#include <memory>

#include "model/lua/programs/programs.hpp"
#include "model/lua/source/compiled_design.hpp"
#include "model/properties/stuck.hpp"
#include "model/servers/redis/outsiders_keys.hpp"
#include "model/servers/redis/scripts/scripts.hpp"
#include "model/servers/redis/strangers_write.hpp"
#include "model/spec/design.hpp"
#include "model/support/approximation.hpp"

namespace locklab {

struct ModelContext {
  // For runs at known times.
  ModelContext(const Design& design, const Scenario& bounds, Approximation seen = {});
  ModelContext(const Design& design, Programs& borrowed, const Scenario& bounds, Approximation seen);

  const Scenario scenario;
  const Approximation approximation;
  const Sights sights;
  std::unique_ptr<Programs> own_programs;
  Programs& programs;
  Scripts scripts{programs.design().instructions_left};
  const bool several_locks = programs.design().calls_acquire();  // a request may take more than one
  const TextGuards& guards = programs.design().guards;
  // With Scenario::recovery, unless a request can fail even there.
  std::optional<IdleCost> idle_cost;
  Properties exercised;                  // some step has made the call that the property is about
  Millis longest_span{};                 // with which some step has compared two symbolic times
  std::set<StrangersWrite> writes_seen;  // of clients, where there are strangers
  OutsidersKeys keys_seen;               // likewise, where there are outsiders
};

}  // namespace locklab
