// Makes states that behave alike look alike.
#include "model/world/world.hpp"

namespace locklab {
namespace {

class WorldCanonicalizer final : public Canonicalizer {
 public:
  WorldCanonicalizer(const State& state, Timeline& timeline, Faults open)
      : Canonicalizer(timeline, open), state_(state) {}

  [[nodiscard]] bool has_ended(RequestId request) const override {
    if (request.client == kSetupClient) return false;
    if (request.is(kNobody)) return true;
    if (state_.history.number_of(request) > 0) return false;  // an invariant can tell it from the others
    const auto serves_it = [&](const Thread& thread) {
      return thread.alive() && thread.request == request.serial;
    };
    return std::ranges::none_of(state_.processes[index(request.client)].threads, serves_it) &&
           std::ranges::none_of(state_.in_flight,
                                [&](const RequestInFlight& it) { return it.request.is(request); });
  }

 private:
  const State& state_;
};

std::uint64_t hash_of_process(const Process& process, std::uint64_t of_program) {
  std::uint64_t hash =
      mix(of_program, 4096 * process.skew.count() + 2 * process.cut_off + (process.paused ? 1 : 0));
  for (const Thread& thread : process.threads) {
    hash = mix(hash, static_cast<std::uint64_t>(thread.wait) +
                         16 * static_cast<std::uint64_t>(thread.reply.kind) +
                         std::uint64_t{256} * thread.rounds_left + std::uint64_t{65536} * thread.deal);
    hash = mix(hash, 2 * thread.reply.number + (thread.orphaned ? 1 : 0));
  }
  return hash;
}

// Among clients that look the same, the one whose times are earlier comes first.
std::int64_t lateness_of(const Process& process, const State& state,
                         const std::function<std::int64_t(Moment, Moment)>& lateness, Moment now) {
  std::int64_t late = 0;
  for (const Thread& thread : process.threads) {
    if (timing_of(thread, process.paused) == Timing::none) continue;
    late += lateness(thread.due, now);
    for (const Process& rival : state.processes) {
      for (const Thread& other : rival.threads) {
        if (timing_of(other, rival.paused) != Timing::none) late += lateness(thread.due, other.due);
      }
    }
  }
  return late;
}

}  // namespace

void World::canonicalize(Timeline& time) {
  const WorldCanonicalizer canonicalizer(state_, time, has_faults_left() ? scenario().faults : Faults{});
  state_.servers.each([&](NodeId /*id*/, auto& server) { server.canonicalize(canonicalizer); });
  state_.monitors.keep_only(scenario().properties);
  state_.monitors.canonicalize(canonicalizer);
  for (Process& process : state_.processes) {
    // The serials of ended requests can be used again, unless they have become users or have records.
    if (!state_.users_seen && state_.in_flight.empty() && state_.history.requests.empty())
      process.requests_begun = 0;
    for (const Thread& thread : process.threads) {
      if (thread.alive())
        process.requests_begun = std::max<std::uint16_t>(process.requests_begun, thread.request + 1);
    }
  }
}

void World::tidy(Timeline& time) {
  for (Node& node : state_.servers.nodes) node.drop_expired_keys(time);
  state_.monitors.keep_only(scenario().properties);
  if (state_.phase == Phase::fresh) state_.phase = Phase::open;
}

void World::order_clients(const std::function<std::uint64_t(std::uint32_t)>& hash_of,
                          const std::function<std::int64_t(Moment, Moment)>& lateness, Moment now,
                          std::vector<ClientId>& order) {
  const auto count = static_cast<std::size_t>(scenario().clients);
  std::array<std::uint64_t, kMaxClients> hashes{};
  for (std::size_t place = 0; place < count; ++place)
    hashes[place] = hash_of_process(state_.processes[place], hash_of(state_.processes[place].program.node));
  ClientMentions mentions({hashes.data(), count});
  for (const Node& node : state_.servers.nodes) node.mention_clients(mentions);
  for (const ThreadId blocked : state_.blocked) mentions.add(blocked.client);
  state_.servers.each_single([&](NodeId /*id*/, const auto& server) { server.mention_clients(mentions); });
  for (const RequestInFlight& late : state_.in_flight) mentions.add(late.request.client);
  state_.monitors.mention_clients(mentions);

  const auto before = [&](ClientId first, ClientId second) {
    if (hashes[index(first)] != hashes[index(second)]) return hashes[index(first)] < hashes[index(second)];
    return lateness_of(state_.processes[index(first)], state_, lateness, now) <
           lateness_of(state_.processes[index(second)], state_, lateness, now);
  };
  order.clear();
  for (std::size_t place = 0; place < count; ++place) {
    const auto id = static_cast<ClientId>(place);
    order.insert(std::ranges::upper_bound(order, id, before), id);
  }
  const ClientOrder chosen{order};
  state_.servers.each([&](NodeId /*id*/, auto& server) { server.sort_clients(chosen); });
  state_.monitors.sort_clients(chosen);
}

}  // namespace locklab
