// Reads back the events of a probe, which are the only ones that a trace's choices cannot make again.
#pragma once
#include "model/trace/event.hpp"
#include "model/trace/trace_field.hpp"

namespace locklab {

// They must end with the violation of `property`, if there is one.
std::vector<Event> read_probe_events(const Field& list, const Scenario& scenario,
                                     std::optional<Property> property);

}  // namespace locklab
