// The rules of faults. Each file says when its faults may strike, and what they do.
#pragma once
#include "model/world/transition.hpp"

namespace locklab {

// The options of one state, as they are being listed.
struct Listing {
  const State& state;
  const Scenario& scenario;
  std::vector<Option>& options;
  Programs& programs;
  const Approximation& approximation;

  [[nodiscard]] bool may_strike(Fault fault) const { return state.may_strike(fault, scenario); }
  [[nodiscard]] const Process& process(ClientId client) const { return state.process(client); }
};

// client_faults.cpp
void list_work_faults(const Listing& listing, ThreadId id);
void list_cancel(const Listing& listing, ThreadId id);
void list_client_faults(const Listing& listing, ClientId client);
void take_client_fault(Transition& step, const Choice& choice);

// network_faults.cpp
void list_call_faults(const Listing& listing, ThreadId id);
void list_partitions(const Listing& listing, ClientId client);
void take_network_fault(Transition& step, const Choice& choice);
void cut_off(Transition& step, ClientId client, NodeId server);
// The thread gives up on its call, or dies. If the call is delayed, it may still run.
void abandon_call(Transition& step, ThreadId id);
// The thread is cancelled. What it has sent and no server has run still runs, and soon.
void leave_call_running(Transition& step, ThreadId id);

// server_faults.cpp. Each server has its own, and this is what follows for its clients.
void list_server_faults(const Listing& listing, NodeId id);
void take_server_choice(Transition& step, const Choice& choice);

}  // namespace locklab
