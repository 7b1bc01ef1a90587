#include "real/stress/checker.hpp"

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

SaleChecker::SaleChecker(const Scenario& scenario, Answer answer)
    : scenario_(scenario), answer_(std::move(answer)) {
  sql_.reset(scenario.products, scenario.stock);
  modelled_.products.assign(scenario.products, {.stock = scenario.stock});
}

void SaleChecker::shop(const Message& message, Micros now) {
  if (!try_call(message, now)) blocked_.push_back(message);
  if (message.words[0] == "commit" || message.words[0] == "rollback") retry_calls(now);
}

bool SaleChecker::try_call(const Message& message, Micros now) {
  const Message::Head& caller = message.head;
  const int connection = connection_of(caller.client, caller.slot);
  const Buyer buyer{
      connection,
      caller.request == kSetup ? "setup" : std::string(1, letter(static_cast<ClientId>(caller.client))),
      user_for(caller.request, scenario_), product_for(caller.request, scenario_)};
  const std::optional<Reply> reply = sql_.run(message.words, buyer, Instant{std::chrono::floor<Millis>(now)});
  if (!reply) return false;
  answer_(caller, *reply);

  const Customer customer{as_request(caller.request),
                          static_cast<std::uint8_t>(scenario_.users > 0 ? buyer.user : 0),
                          static_cast<std::uint8_t>(buyer.product - 1)};
  if (modelled_.run(message.words, as_thread(connection), customer).overwrote)
    ++violations_[Property::lost_update];
  for (const Customer& order : std::exchange(modelled_.orders, {})) {
    order_times_.push_back(now);
    if (order.user != 0 && ++orders_by_user_[order.user] > 1) ++violations_[Property::duplicate_order];
  }
  return true;
}

void SaleChecker::retry_calls(Micros now) {
  blocked_.remove_if([&](const Message& message) { return try_call(message, now); });
}

bool SaleChecker::roll_back(int connection) {
  if (!modelled_.roll_back(as_thread(connection))) return false;
  sql_.roll_back(connection);
  return true;
}

void SaleChecker::entered(const Message& message) {
  left(message);
  Holder newcomer{message.head.client, message.head.request, message.head.number != 0, message.words[0]};
  Crowding crowding(newcomer.shared, scenario_.holders);
  const auto clashes = [&](const Holder& rival) {
    return rival.key == newcomer.key && crowding.clashes_with(rival.shared);
  };
  if (std::ranges::any_of(holders_, clashes)) ++violations_[Property::double_hold];
  holders_.push_back(std::move(newcomer));
}

void SaleChecker::left(const Message& message) {
  std::erase_if(holders_, [&](const Holder& it) {
    return it.request == message.head.request && it.key == message.words[0];
  });
}

void SaleChecker::ended(const Message& message, Micros now) {
  if (roll_back(connection_of(message.head.client, message.head.slot))) retry_calls(now);
  if (message.head.number == 0) return;
  std::erase_if(modelled_.up_to_date,
                [&](const Customer& reader) { return reader.request == as_request(message.head.request); });
}

void SaleChecker::client_died(int client, Micros now) {
  std::erase_if(holders_, [&](const Holder& holder) { return holder.client == client; });
  blocked_.remove_if([&](const Message& message) { return message.head.client == client; });
  for (int slot = 0; slot < kMostThreads; ++slot) roll_back(connection_of(client, slot));
  retry_calls(now);
}

void SaleChecker::close(StressResult& result) {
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
