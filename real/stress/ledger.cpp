#include "real/stress/ledger.hpp"

#include <algorithm>

#include "model/properties/crowding.hpp"

namespace locklab::real::stress {
namespace {

int connection_of(int client, int slot) { return client * kMostThreads + slot; }

// The model's ids are too narrow for a sale's threads and requests. Its shop only compares them, so each
// number is spread over both fields.
static_assert((kMaxClients + 1) * kMostThreads <= 1 << 16);
ThreadId as_thread(int connection) {
  return {static_cast<ClientId>(connection >> 8), static_cast<std::uint8_t>(connection)};
}
RequestId as_request(std::int64_t request) {
  return {static_cast<ClientId>(request >> 16), static_cast<std::uint16_t>(request)};
}

}  // namespace

Ledger::Ledger(const Scenario& scenario, Answer answer) : scenario_(scenario), answer_(std::move(answer)) {
  sql_.reset(scenario.products, scenario.stock);
  modelled_.products.assign(scenario.products, {.stock = scenario.stock});
}

void Ledger::shop(const Note& note, Micros now) {
  if (!try_call(note, now)) blocked_.push_back(note);
  if (note.words[0] == "commit" || note.words[0] == "rollback") retry_calls(now);
}

bool Ledger::try_call(const Note& note, Micros now) {
  const Note::Head& caller = note.head;
  const int connection = connection_of(caller.client, caller.slot);
  const Buyer buyer{
      connection,
      caller.request == kSetup ? "setup" : std::string(1, letter(static_cast<ClientId>(caller.client))),
      user_for(caller.request, scenario_), product_for(caller.request, scenario_)};
  const std::optional<Reply> reply = sql_.run(note.words, buyer, Instant{std::chrono::floor<Millis>(now)});
  if (!reply) return false;
  answer_(caller, *reply);

  const Customer customer{as_request(caller.request),
                          static_cast<std::uint8_t>(scenario_.users > 0 ? buyer.user : 0),
                          static_cast<std::uint8_t>(buyer.product - 1)};
  if (modelled_.run(note.words, as_thread(connection), customer).overwrote)
    ++violations_[Property::lost_update];
  for (const Customer& order : std::exchange(modelled_.orders, {})) {
    order_times_.push_back(now);
    if (order.user != 0 && ++orders_by_user_[order.user] > 1) ++violations_[Property::duplicate_order];
  }
  return true;
}

void Ledger::retry_calls(Micros now) {
  blocked_.remove_if([&](const Note& note) { return try_call(note, now); });
}

bool Ledger::roll_back(int connection) {
  if (!modelled_.roll_back(as_thread(connection))) return false;
  sql_.roll_back(connection);
  return true;
}

void Ledger::entered(const Note& note) {
  left(note);
  Holder newcomer{note.head.client, note.head.request, note.head.number != 0, note.words[0]};
  Crowding crowding(newcomer.shared, scenario_.holders);
  const auto clashes = [&](const Holder& rival) {
    return rival.key == newcomer.key && crowding.clashes_with(rival.shared);
  };
  if (std::ranges::any_of(holders_, clashes)) ++violations_[Property::double_hold];
  holders_.push_back(std::move(newcomer));
}

void Ledger::left(const Note& note) {
  std::erase_if(holders_,
                [&](const Holder& it) { return it.request == note.head.request && it.key == note.words[0]; });
}

void Ledger::ended(const Note& note, Micros now) {
  if (roll_back(connection_of(note.head.client, note.head.slot))) retry_calls(now);
  if (note.head.number == 0) return;
  std::erase_if(modelled_.up_to_date,
                [&](const Customer& reader) { return reader.request == as_request(note.head.request); });
}

void Ledger::client_died(int client, Micros now) {
  std::erase_if(holders_, [&](const Holder& holder) { return holder.client == client; });
  blocked_.remove_if([&](const Note& note) { return note.head.client == client; });
  for (int slot = 0; slot < kMostThreads; ++slot) roll_back(connection_of(client, slot));
  retry_calls(now);
}

void Ledger::close(StressResult& result) {
  for (const event::ShopChanged& row : sql_.products()) {
    result.products.push_back({row.orders, row.stock});
    violations_[Property::oversell] += std::max(0, row.orders - scenario_.stock);
  }
  result.shop_file = sql_.file();
  for (const Property property : kProperties) {
    if (!scenario_.properties.has(property)) continue;
    if (kStressProperties.has(property)) {
      result.judgements.push_back({property, violations_[property]});
    } else {
      result.not_judged.add(property);
    }
  }
}

}  // namespace locklab::real::stress
