#include "sim/check/reductions.hpp"

#include <algorithm>

namespace locklab::checking {
namespace {

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 29U);
}

std::uint64_t own_looks(const Process& process, MergedPrograms& programs) {
  std::uint64_t hash = mix(programs.hash(process.program.node),
                           4096 * process.skew.count() + 2 * process.cut_off + (process.paused ? 1 : 0));
  for (const Thread& thread : process.threads) {
    hash = mix(hash, static_cast<std::uint64_t>(thread.wait) +
                         16 * static_cast<std::uint64_t>(thread.reply.kind) +
                         std::uint64_t{256} * thread.rounds_left + std::uint64_t{65536} * thread.deal);
    hash = mix(hash, 2 * thread.reply.number + (thread.orphaned ? 1 : 0));
  }
  return hash;
}

// Among clients that look the same, the one whose times are earlier comes first.
Bound lateness(const Process& process, const State& state, const OpenTimeline& time) {
  constexpr Bound kFar = Bound{1} << 40U;
  Bound late = 0;
  const auto weigh = [&](Moment mine, Moment other) {
    late += std::min(time.lead(mine, other), kFar) - std::min(time.lead(other, mine), kFar);
  };
  for (const Thread& thread : process.threads) {
    if (timing_of(thread, process.paused) == Timing::none) continue;
    weigh(thread.due, time.now());
    for (const Process& rival : state.processes) {
      for (const Thread& other : rival.threads) {
        if (timing_of(other, rival.paused) != Timing::none) weigh(thread.due, other.due);
      }
    }
  }
  return late;
}

}  // namespace

void order_clients(World& world, MergedPrograms& programs, const OpenTimeline& time,
                   std::vector<ClientId>& order) {
  State& state = world.state();
  const auto clients = static_cast<std::size_t>(world.scenario().clients);
  std::array<std::uint64_t, kMaxClients> looks{};
  for (std::size_t client = 0; client < clients; ++client)
    looks[client] = own_looks(state.processes[client], programs);
  std::uint64_t place = 0;
  const auto note = [&](RequestId request) {
    ++place;
    if (index(request.client) < clients)
      looks[index(request.client)] = mix(looks[index(request.client)], place);
  };
  for (const Node& node : state.nodes) {
    for (const Entry& entry : node.keys.entries) note(entry.writer);
    for (const LaggingReplica& behind : node.lagging) {
      for (const Entry& entry : behind.keys.entries) note(entry.writer);
    }
  }
  for (const ThreadId waiter : state.blocked) note({waiter.client});
  for (const Znode& znode : state.zookeeper.znodes) note(znode.writer);
  for (const RequestInFlight& request_in_flight : state.in_flight) note(request_in_flight.request);
  for (const Customer& reader : state.shop.up_to_date) {
    place = 0;
    note(reader.request);
  }

  const auto before = [&](ClientId first, ClientId second) {
    if (looks[index(first)] != looks[index(second)]) return looks[index(first)] < looks[index(second)];
    return lateness(state.processes[index(first)], state, time) <
           lateness(state.processes[index(second)], state, time);
  };
  order.clear();
  for (std::size_t client = 0; client < clients; ++client) {
    const auto id = static_cast<ClientId>(client);
    order.insert(std::ranges::upper_bound(order, id, before), id);
  }
  const auto new_name = [&](ClientId client) { return std::ranges::find(order, client) - order.begin(); };
  const auto by_customer = [&](const Customer& it) {
    return std::tuple(new_name(it.request.client), it.request.serial, it.user, it.product);
  };
  std::ranges::sort(state.shop.up_to_date, {}, by_customer);
  std::ranges::sort(state.shop.orders, {}, by_customer);
  const auto sort_by = [&](auto& list, auto client_of) {
    if (list.size() > 1)
      std::ranges::stable_sort(list, {}, [&](const auto& it) { return new_name(client_of(it)); });
  };
  sort_by(state.shop.transactions, [](const Transaction& it) { return it.thread.client; });
  sort_by(state.zookeeper.sessions, [](const ZooKeeperSession& it) { return it.client; });
  sort_by(state.zookeeper.watches, [](const ZnodeWatch& it) { return it.owner.client; });
  for (Node& node : state.nodes) {
    sort_by(node.memory.sessions, [](const Session& it) { return it.owner.client; });
    sort_by(node.memory.subscriptions, [](const Subscription& it) { return it.owner.client; });
  }
}

bool SleepSet::has(const Choice& choice) const {
  if (choice.move != Move::crash && choice.move != Move::execute) return false;
  return ((choice.move == Move::crash ? crashes : calls) >> index(choice.thread.client) & 1U) != 0;
}

int server_rank(NodeId server) { return server == kShop ? 1 : 2 + static_cast<int>(index(server)); }

// Only with no latency are two calls at one instant, so that either order has the same times.
SleepSet sleep_set_after(const World& world, ClientId mover, int reached, std::span<const ClientId> order) {
  SleepSet sleep_set;
  if (world.scenario().latency > Millis{0} || world.state().phase != Phase::open) return sleep_set;
  for (int place = 0; place < world.scenario().clients; ++place) {
    const ClientId client = order.empty() ? static_cast<ClientId>(place) : order[place];
    if (client == mover) continue;
    const Process& process = world.state().processes[index(client)];
    sleep_set.crashes |= 1 << place;
    const bool only_calls = process.threads.size() == 1 && process.threads[0].wait == Wait::sending;
    if (only_calls && server_rank(process.threads[0].server) < reached) sleep_set.calls |= 1 << place;
  }
  return sleep_set;
}

}  // namespace locklab::checking
