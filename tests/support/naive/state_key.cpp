#include "tests/support/naive/state_key.hpp"

#include <algorithm>
#include <set>
#include "model/world/state.hpp"

namespace locklab::testing::naive {
namespace {

// Once faults are over no safety property is judged, so it does not matter who wrote what. Newcomers never
// stop coming, so their requests are counted back from the last.
void forget_requests(State& state) {
  for (Node& node : state.servers.nodes()) {
    for (Entry& entry : node.keys.entries) {
      entry.writer = kNobody;
      for (Member& member : entry.members) member.writer = kNobody;
    }
  }
  for (Znode& znode : std::get<ZooKeeper>(state.servers.singles()).znodes) znode.writer = kNobody;
  auto& shop = std::get<Shop>(state.servers.singles());
  for (LockRow& row : shop.locks) row.writer = kNobody;
  state.monitors().lost_update = {};

  Process& newcomer = state.processes().back();
  const auto count_back = [begun = std::exchange(newcomer.requests_begun, 0)](auto& serial) {
    serial = static_cast<std::uint16_t>(begun - serial);
  };
  const auto count_back_if_newcomers = [&](RequestId& request) {
    if (index(request.client) == state.clients() - 1) count_back(request.serial);
  };
  for (Thread& thread : newcomer.threads) {
    if (thread.alive()) count_back(thread.request);
  }
  for (Hold& hold : state.monitors().double_hold.holds) count_back_if_newcomers(hold.holder);
  for (Customer& order : shop.orders) count_back_if_newcomers(order.request);
  for (ShopConnection& open : shop.connections) {
    count_back_if_newcomers(open.customer.request);
    for (LockRow& row : open.transaction.locks) row.writer = kNobody;
  }
}

bool has_drift(const State& state) {
  return std::ranges::any_of(state.processes(), [](const Process& it) { return it.drift != Drift{}; }) ||
         std::ranges::any_of(state.servers.nodes(), [](const Node& it) { return it.clock.drift != Drift{}; });
}

}  // namespace

StateKeys::StateKeys(const Design& design, const Scenario& scenario, Sensitivity sensitivity,
                     const Processes& processes)
    : sensitivity_(sensitivity),
      reads_wall_clock_(design.source.find("now(") != std::string::npos),
      processes_(processes) {
  if (!scenario.faults.meets({Fault::client_clock, Fault::server_clock})) return;
  // A clock that has jumped can make an old reading look younger.
  Millis farthest{};
  for (const Millis jump : scenario.jumps) farthest = std::max(farthest, abs(jump));
  sensitivity_.horizon += scenario.budget * farthest;
}

const std::string& StateKeys::key_of(const State& state, Instant now) {
  state_ = state;
  blanks_.readings.clear();
  blanks_.tokens.clear();
  for (Process& process : state_.processes()) {
    const Processes::Outline& outline = processes_.outline(process.program);
    process.program.node = outline.number;
    std::ranges::copy(outline.blanks.readings, std::back_inserter(blanks_.readings));
    std::ranges::copy(outline.blanks.tokens, std::back_inserter(blanks_.tokens));
    if (!sensitivity_.reads_tokens) process.tokens_made = 0;
  }
  if (state_.phase == Phase::aftermath) forget_requests(state_);
  pack(state_, packed_, {});
  std::string& key = packed_.bytes;
  blank_readings(key, blanks_);
  if (!sensitivity_.reads_tokens) blank_tokens(key, blanks_);

  for (const StoredMoment& stored : packed_.moments) {
    const Millis ahead = KnownTimeline::instant(stored.moment) - now;
    put_number(key, (stored.timing == Timing::measured ? ahead : std::max(ahead, Millis{-1})).count());
  }
  // A clock with a rate error is ever further from the others.
  const Millis elapsed = now.time_since_epoch();
  put_number(key, (reads_wall_clock_ && has_drift(state) ? elapsed : elapsed % sensitivity_.period).count());
  put_readings(now);
  put_tokens();
  return key;
}

void StateKeys::put_readings(Instant now) {
  const std::set<Instant, std::greater<>> youngest_first(blanks_.readings.begin(), blanks_.readings.end());
  for (const Instant reading : blanks_.readings) {
    Millis age = std::min(now - reading, Millis{0});
    Instant younger = now;
    for (const Instant older : youngest_first) {
      if (older < now && older >= reading)
        age += std::min(std::exchange(younger, older) - older, sensitivity_.horizon);
    }
    put_number(packed_.bytes, age.count());
    put_number(packed_.bytes, (reading.time_since_epoch() % sensitivity_.period).count());
  }
}

void StateKeys::put_tokens() {
  for (const Blanks::Token token : blanks_.tokens) {
    const auto is_earlier = [&](Blanks::Token other) { return other.maker == token.maker && other < token; };
    put_number(packed_.bytes, std::ranges::count_if(blanks_.tokens, is_earlier));
  }
}

}  // namespace locklab::testing::naive
