#include "model/world/canonical.hpp"

#include <algorithm>

namespace locklab {
namespace {

constexpr Faults kTimeOuts{Fault::lost_reply, Fault::delay, Fault::partition};

bool has_ended(const State& state, RequestId request) {
  if (request.client == kSetupClient) return false;
  if (request.is(kNobody)) return true;
  const auto serves_it = [&](const Thread& thread) {
    return thread.alive() && thread.request == request.serial;
  };
  return std::ranges::none_of(state.processes[index(request.client)].threads, serves_it) &&
         std::ranges::none_of(state.in_flight, [&](const RequestInFlight& request_in_flight) {
           return request_in_flight.request.is(request);
         });
}

void forget_writer(const State& state, RequestId& writer) {
  if (has_ended(state, writer)) writer = {.client = kNobody.client, .released = writer.released};
}

void forget_keys(const State& state, Keyspace& keys, Timeline& time) {
  std::erase_if(keys.entries, [&](const Entry& entry) {
    return entry.expires && !entry.awaited && time.surely_passed(*entry.expires);
  });
  for (Entry& entry : keys.entries) {
    forget_writer(state, entry.writer);
    for (Member& member : entry.members) forget_writer(state, member.writer);
  }
}

void forget_shop(State& state, const Scenario& scenario) {
  Shop& shop = state.shop;
  for (Customer& buyer : shop.orders) forget_writer(state, buyer.request);
  const bool judged = scenario.properties.has(Property::lost_update);
  std::erase_if(shop.up_to_date,
                [&](const Customer& reader) { return !judged || has_ended(state, reader.request); });
  const auto forget_who = [](std::optional<RequestId>& writer) {
    if (writer) writer = kNobody;
  };
  for (ProductRow& row : shop.products) forget_who(row.last_writer);
  for (LockRow& row : shop.locks) forget_writer(state, row.writer);
  for (Transaction& open : shop.transactions) forget_who(open.overwrote);
}

void forget_znodes(State& state) {
  for (Znode& znode : state.zookeeper.znodes) {
    forget_writer(state, znode.writer);
    if (znode.owner && state.zookeeper.session_of(*znode.owner) == nullptr) znode.owner = kNobody.client;
  }
}

}  // namespace

bool node_may_die(const World& world) {
  return world.may_strike(Fault::failover) || world.may_strike(Fault::restart) ||
         std::ranges::any_of(world.state().nodes, &Node::troubled);
}

void canonicalize(World& world, Timeline& time, bool renumber) {
  State& state = world.state();
  for (Node& node : state.nodes) {
    node.each_keyspace([&](Keyspace& keys) { forget_keys(state, keys, time); });
  }
  forget_shop(state, world.scenario());
  forget_znodes(state);
  const bool connections_last = !node_may_die(world) && !world.scenario().faults.meets(kTimeOuts);
  for (Process& process : state.processes) {
    if (renumber && state.in_flight.empty()) process.requests_begun = 0;
    for (Thread& thread : process.threads) {
      if (!thread.alive()) continue;
      process.requests_begun = std::max<std::uint16_t>(process.requests_begun, thread.request + 1);
      for (Connection& connection : thread.connections)
        connection.wrote = connection.wrote && !connections_last;
    }
  }
}

}  // namespace locklab
