// The questions of liveness, put to Boost.Graph.
#pragma once
#include <vector>

#include "sim/check/registry.hpp"
#include "sim/check/store.hpp"

namespace locklab::checking {

// `to` is kNone where the waiter is served.
struct Edge {
  StateId from = 0;
  StateId to = 0;
};

// The states from `first` up to `end` from which no path leads to being served, in order.
std::vector<StateId> hopeless_states(const std::vector<Edge>& edges, StateId first, StateId end);

// By number: whether a process can come back to this state by a loop in which a request's thread moves.
std::vector<bool> looping_programs(const Registry& registry, int request_slots);

}  // namespace locklab::checking
