#include "real/stress/checker.hpp"

namespace locklab::real::stress {
namespace {

RequestId request_of(const Message::Head& head) {
  return {static_cast<ClientId>(head.client), static_cast<std::uint32_t>(head.request)};
}

TransactionId transaction_of(int client, int slot) {
  return {static_cast<ClientId>(client), static_cast<std::uint16_t>(slot)};
}

std::int64_t connection_of(TransactionId id) {
  return static_cast<int>(id.client) * kMostThreads + id.number;
}

}  // namespace

SaleChecker::SaleChecker(const Scenario& scenario, Answer answer)
    : scenario_(scenario), answer_(std::move(answer)) {
  sql_.reset(scenario.products, scenario.stock);
}

void SaleChecker::shop(const Message& message, Micros now) {
  if (!try_call(message, now)) blocked_.push_back(message);
  if (shop::is_any<shop::Commit, shop::Rollback>(shop::statement_of(message.words))) retry_calls(now);
}

bool SaleChecker::try_call(const Message& message, Micros now) {
  const Message::Head& caller = message.head;
  const TransactionId transaction = transaction_of(caller.client, caller.slot);
  const Buyer buyer{connection_of(transaction),
                    caller.request == kSetup ? "setup" : std::string(1, letter(transaction.client)),
                    user_for(caller.request, scenario_), product_for(caller.request, scenario_)};
  const shop::Statement statement = shop::statement_of(message.words);
  const std::optional<Reply> reply = sql_.run(statement, buyer, Instant{std::chrono::floor<Millis>(now)});
  if (!reply) return false;
  answer_(caller, *reply);
  const Customer customer{request_of(caller), static_cast<std::uint8_t>(scenario_.users > 0 ? buyer.user : 0),
                          static_cast<std::uint8_t>(buyer.product - 1)};
  observe_statement(statement, *reply, customer, transaction, now);
  return true;
}

void SaleChecker::observe_statement(const shop::Statement& statement, const Reply& reply, const Customer& by,
                                    TransactionId in, Micros now) {
  const bool done = reply.kind != Reply::Kind::failure;
  if (done && shop::is_any<shop::ReadStock>(statement)) observe(observed::ReadStock{by, in});
  if (shop::is_any<shop::Sell, shop::Decrement, shop::AddOrder>(statement) &&
      shop::has_written(statement, reply)) {
    ++uncommitted_orders_[in];
    if (!shop::is_any<shop::AddOrder>(statement))
      observe(observed::WroteStock{by, in, shop::is_any<shop::Decrement>(statement)});
  }
  if (sql_.is_in_transaction(connection_of(in))) return;
  const auto orders = uncommitted_orders_.extract(in);
  if (shop::is_any<shop::Rollback>(statement)) return observe(observed::RolledBack{in});
  observe(observed::Committed{in});
  for (int order = 0; orders && order < orders.mapped(); ++order) {
    order_times_.push_back(now);
    observe(observed::Ordered{by});
  }
}

void SaleChecker::observe(const Observation& observation) {
  std::vector<Violation> found;
  monitors_.see(observation, scenario_, found);
  for (const Violation& violation : found) ++violations_[violation.property];
}

void SaleChecker::retry_calls(Micros now) {
  blocked_.remove_if([&](const Message& message) { return try_call(message, now); });
}

bool SaleChecker::roll_back(TransactionId transaction) {
  if (!sql_.is_in_transaction(connection_of(transaction))) return false;
  sql_.roll_back(connection_of(transaction));
  uncommitted_orders_.erase(transaction);
  observe(observed::RolledBack{transaction});
  return true;
}

void SaleChecker::entered(const Message& message) {
  observe(observed::Entered{{request_of(message.head), message.head.number != 0, message.words[0]}});
}

void SaleChecker::left(const Message& message) {
  observe(observed::Left{request_of(message.head), message.words[0]});
}

void SaleChecker::ended(const Message& message, Micros now) {
  if (roll_back(transaction_of(message.head.client, message.head.slot))) retry_calls(now);
  if (message.head.number != 0) monitors_.lost_update.forget_reader(request_of(message.head));
}

void SaleChecker::client_died(int client, Micros now) {
  observe(observed::Exited{static_cast<ClientId>(client)});
  blocked_.remove_if([&](const Message& message) { return message.head.client == client; });
  for (int slot = 0; slot < kMostThreads; ++slot) roll_back(transaction_of(client, slot));
  retry_calls(now);
}

void SaleChecker::close(StressResult& result) {
  for (const event::ShopChanged& row : sql_.products()) result.products.push_back({row.orders, row.stock});
  result.shop_file = sql_.file();
  for (const Property property : kProperties) {
    if (!scenario_.properties.has(property)) continue;
    if (properties_of(Driver::stress).has(property)) {
      result.judgements.push_back({property, violations_[property]});
    } else {
      result.not_judged.add(property);
    }
  }
}

}  // namespace locklab::real::stress
