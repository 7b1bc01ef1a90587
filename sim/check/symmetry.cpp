#include "sim/check/symmetry.hpp"

#include <algorithm>

namespace locklab::checking {
namespace {

// Calls visit(moment) for each at which a thread is due.
void each_due(const StateVector& state, Part process, const auto& visit) {
  for (const MomentRef ref : state.moments(process)) {
    if (state.moment(ref).timing != Timing::measured) visit(state.moment(ref).moment);
  }
}

// By how much the client's times tend to be after now, and after the others'.
Bound lateness_of(ClientId client, const StateVector& state, const OpenTimeline& time) {
  const auto lateness = [&](Moment mine, Moment other) {
    constexpr Bound kFar = 1e12;
    return std::min(time.lead(mine, other), kFar) - std::min(time.lead(other, mine), kFar);
  };
  Bound late = 0;
  each_due(state, part_of(client), [&](Moment mine) {
    late += lateness(mine, time.now());
    each_part(first_processes(state.clients()), [&](Part rival) {
      each_due(state, rival, [&](Moment other) { late += lateness(mine, other); });
    });
  });
  return late;
}

// Where the state names each client.
std::array<std::uint16_t, kMaxClients> mentions_in(const StateVector& state) {
  constexpr std::uint16_t kFactor = 0x9E3B;
  std::array<std::uint16_t, kMaxClients> hashes{};
  for (PartSet rest = state.parts() & ~kProcessParts; rest != 0; rest &= rest - 1) {
    const auto& more = state.shape(static_cast<Part>(std::countr_zero(rest))).mentions;
    for (std::size_t client = 0; client < kMaxClients; ++client)
      hashes[client] = static_cast<std::uint16_t>(std::uint32_t{hashes[client]} * kFactor + more[client]);
  }
  return hashes;
}

// Among clients that look the same, the one whose times are earlier comes first.
void break_ties(const StateVector& state, const OpenTimeline& time, std::span<const std::uint64_t> hashes,
                std::span<ClientId> order) {
  std::array<Bound, kMaxClients> lateness{};
  for (std::size_t next = 1; next < order.size(); ++next) {
    const ClientId client = order[next];
    const auto ties_with = [&](std::size_t place) {
      return hashes[index(order[place])] == hashes[index(client)];
    };
    if (!ties_with(next - 1) || state.moments(part_of(client)).empty()) continue;
    if (next == 1 || !ties_with(next - 2))
      lateness[index(order[next - 1])] = lateness_of(order[next - 1], state, time);
    const Bound late = lateness[index(client)] = lateness_of(client, state, time);
    std::size_t place = next;
    for (; place > 0 && ties_with(place - 1) && late < lateness[index(order[place - 1])]; --place)
      order[place] = order[place - 1];
    order[place] = client;
  }
}

}  // namespace

// A client's place is counted, and not found by sorting, whose branches cannot be predicted.
void order_clients(const StateVector& state, std::size_t count, const OpenTimeline& time,
                   std::vector<ClientId>& order) {
  const std::array<std::uint16_t, kMaxClients> mentions = mentions_in(state);
  std::array<std::uint64_t, kMaxClients> hashes;  // NOLINT(*-member-init): only the first `count` are read
  for (std::size_t client = 0; client < count; ++client)
    hashes[client] = state.shape(part_of(static_cast<ClientId>(client))).hash + mentions[client];
  order.resize(count);
  ClientId* const places = order.data();
  std::size_t timed_ties = 0;
  for (std::size_t client = 0; client < count; ++client) {
    std::size_t before = 0;
    std::size_t ties = 0;
    for (std::size_t other = 0; other < count; ++other)
      before += static_cast<std::size_t>(hashes[other] < hashes[client]);
    for (std::size_t other = 0; other < client; ++other)
      ties += static_cast<std::size_t>(hashes[other] == hashes[client]);
    places[before + ties] = static_cast<ClientId>(client);
    timed_ties += ties * state.shape(part_of(static_cast<ClientId>(client))).moments;
  }
  if (timed_ties > 0) break_ties(state, time, hashes, order);
}

bool has_idle_twin(const StateVector& state, ClientId client) {
  if (index(client) == 0) return false;
  const auto other = static_cast<ClientId>(index(client) - 1);
  const Shape& shape = state.shape(part_of(client));
  return &shape == &state.shape(part_of(other)) && !shape.has(Trait::running) &&
         std::ranges::equal(state.symbols(part_of(client)), state.symbols(part_of(other))) &&
         std::ranges::equal(state.moments(part_of(client)), state.moments(part_of(other))) &&
         state.which_have(names(client), state.parts()) == 0 &&
         state.which_have(names(other), state.parts()) == 0;
}

}  // namespace locklab::checking
