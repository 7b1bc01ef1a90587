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
    return !state_.is_alive(request) &&
           std::ranges::none_of(state_.in_flight,
                                [&](const RequestInFlight& it) { return it.request.is(request); });
  }

 private:
  const State& state_;
};

// The serials of ended requests can be used again, unless they have become users or have records.
void free_serials(State& state, ClientId client) {
  Process& process = state.process(client);
  const std::uint16_t begun = process.requests_begun;
  if (!state.users_seen && state.in_flight.empty() && state.history.requests.empty())
    process.requests_begun = 0;
  for (const Thread& thread : process.threads) {
    if (thread.alive())
      process.requests_begun = std::max<std::uint16_t>(process.requests_begun, thread.request + 1);
  }
  // Nothing may be left that has a freed one.
  if (process.requests_begun < begun) state.access().need_those_that_have(names(client), kAllParts);
}

}  // namespace

void World::canonicalize(Timeline& time) {
  const PartAccess& access = state_.access();
  each_part(first_processes(clients()) & ~access.missing(kProcessParts),
            [this](Part part) { free_serials(state_, client_in(part)); });
  const WorldCanonicalizer canonicalizer(state_, time, has_faults_left() ? scenario().faults : Faults{});
  state_.servers.each_loaded([&](NodeId /*id*/, auto& server) { server.canonicalize(canonicalizer); });
  canonicalize_monitors(time);
}

void World::canonicalize_monitors(Timeline& time) {
  if (!state_.access().is_loaded(Part::monitors)) return;
  state_.monitors().keep_only(scenario().properties);
  state_.monitors().canonicalize(WorldCanonicalizer(state_, time, {}));
}

void World::tidy(Timeline& time) {
  for (Node& node : state_.servers.nodes()) node.drop_expired_keys(time);
  state_.monitors().keep_only(scenario().properties);
  if (state_.phase == Phase::fresh) state_.phase = Phase::open;
}

std::uint64_t World::hash_of(ClientId client, std::uint64_t of_program) const {
  const Process& process = state_.process(client);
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

void World::mention_clients(Part part, ClientMentions& mentions) const {
  if (is_server(part)) {
    state_.servers.visit(server_in(part), [&](const auto& server) { server.mention_clients(mentions); });
  } else if (part == Part::monitors) {
    state_.monitors().mention_clients(mentions);
  } else if (part == Part::head) {
    for (const ThreadId blocked : state_.blocked) mentions.add(blocked.client);
    for (const RequestInFlight& late : state_.in_flight) mentions.add(late.request.client);
  }
}

void World::sort_clients(Part part, const ClientOrder& order) {
  if (is_server(part))
    state_.servers.visit(server_in(part), [&](auto& server) { server.sort_clients(order); });
  if (part == Part::monitors) state_.monitors().sort_clients(order);
}

}  // namespace locklab
