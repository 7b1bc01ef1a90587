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

// A server has one level, and MySQL's own is repeatable read.
SaleChecker::SaleChecker(const Scenario& scenario, DatabaseKind database, Answer answer)
    : scenario_(scenario), answer_(std::move(answer)), shop_(open_database(database, kServerTimeout)) {
  shop_->reset(scenario.products, scenario.stock);
  if (scenario.isolations.has(Isolation::repeatable_read)) shop_->set_isolation(Isolation::repeatable_read);
}

void SaleChecker::shop(const Message& message, Micros now) {
  const Message::Head& caller = message.head;
  const TransactionId transaction = transaction_of(caller.client, caller.slot);
  const Buyer buyer{connection_of(transaction),
                    caller.request == kSetup ? "setup" : std::string(1, letter(transaction.client)),
                    user_for(caller.request, scenario_), product_for(caller.request, scenario_)};
  Waiting& call =
      waiting_[buyer.connection] = {caller, {message.words, buyer, Instant{std::chrono::floor<Millis>(now)}}};
  if (const auto limit = shop::limit_of(call.request.statement())) call.until = now + limit->fixed;
  shop_->send(call.request);
  take_answers(now, buyer.connection);
}

void SaleChecker::end_waits(Micros now) {
  const auto is_over = [&](const auto& entry) { return entry.second.until && entry.second.until <= now; };
  for (auto over = std::ranges::find_if(waiting_, is_over); over != waiting_.end();
       over = std::ranges::find_if(waiting_, is_over)) {
    shop_->stop_waiting(over->first);
    take_answers(now);
  }
}

// A server's answers come in any order. The monitors must hear first of what let the others go on: a
// deadlock's victim, and the statement just sent on the connection `first`.
void SaleChecker::take_answers(Micros now, std::int64_t first) {
  std::vector<Database::Answer> answers = shop_->collect();
  std::ranges::stable_sort(answers, {}, [&](const Database::Answer& it) {
    return std::pair(it.reply.bytes != shop::kDeadlock, it.connection != first);
  });
  for (const auto& [connection, reply] : answers) {
    const Waiting call = std::move(waiting_.extract(connection).mapped());
    answer_(call.caller, reply);
    observe_statement(call, reply, now);
  }
}

void SaleChecker::observe_statement(const Waiting& call, const Reply& reply, Micros now) {
  const Buyer& buyer = call.request.buyer;
  const shop::Statement statement = call.request.statement();
  const TransactionId in = transaction_of(call.caller.client, call.caller.slot);
  const Customer by{request_of(call.caller), static_cast<std::uint8_t>(scenario_.users > 0 ? buyer.user : 0),
                    static_cast<std::uint8_t>(buyer.product - 1)};
  const bool inside = shop_->is_in_transaction(buyer.connection);
  Uncommitted& done = uncommitted_[in];
  if (const auto* read = std::get_if<shop::ReadStock>(&statement);
      read != nullptr && reply.kind == Reply::Kind::integer) {
    const bool may_be_stale = inside && !read->fence && !read->for_update && !done.wrote_stock;
    observe(observed::ReadStock{by, in, may_be_stale && reply.number != shop_->stock_of(buyer.product)});
  }
  if (shop::is_any<shop::Sell, shop::Decrement, shop::AddOrder>(statement) &&
      shop::has_written(statement, reply)) {
    ++done.orders;
    if (!shop::is_any<shop::AddOrder>(statement)) {
      done.wrote_stock = true;
      observe(observed::WroteStock{by, in, shop::is_any<shop::Decrement>(statement)});
    }
  }
  if (inside) return;
  const int orders = uncommitted_.extract(in).mapped().orders;
  if (shop::is_any<shop::Rollback>(statement) || reply.bytes == shop::kDeadlock)
    return observe(observed::RolledBack{in});
  observe(observed::Committed{in});
  for (int order = 0; order < orders; ++order) {
    order_times_.push_back(now);
    observe(observed::Ordered{by});
    if (!oversold_at_ && violations_.contains(Property::oversell)) oversold_at_ = now;
  }
}

void SaleChecker::observe(const Observation& observation) {
  std::vector<Violation> found;
  monitors_.see(observation, scenario_, found);
  for (const Violation& violation : found) ++violations_[violation.property];
}

void SaleChecker::disconnect(TransactionId transaction) {
  shop_->close(connection_of(transaction));
  waiting_.erase(connection_of(transaction));
  if (uncommitted_.erase(transaction) > 0) observe(observed::RolledBack{transaction});
}

void SaleChecker::entered(const Message& message) {
  observe(observed::Entered{{request_of(message.head), message.head.number != 0, message.words[0]}});
}

void SaleChecker::left(const Message& message) {
  observe(observed::Left{request_of(message.head), message.words[0]});
}

void SaleChecker::ended(const Message& message, Micros now) {
  disconnect(transaction_of(message.head.client, message.head.slot));
  take_answers(now);
  if (message.head.number != 0) monitors_.lost_update.forget_reader(request_of(message.head));
}

void SaleChecker::client_died(int client, Micros now) {
  observe(observed::Exited{static_cast<ClientId>(client)});
  // Its threads that wait go first, or they would get what its others let go of.
  for (const bool only_waiting : {true, false}) {
    for (int slot = 0; slot < kMostThreads; ++slot) {
      const TransactionId transaction = transaction_of(client, slot);
      if (!only_waiting || waiting_.contains(connection_of(transaction))) disconnect(transaction);
    }
  }
  take_answers(now);
}

void SaleChecker::close(StressResult& result) {
  result.oversold_at = oversold_at_;
  for (const event::ShopChanged& row : shop_->products()) result.products.push_back({row.orders, row.stock});
  result.shop_file = shop_->file();
  result.database = shop_->name();
  for (const Property property : kProperties) {
    if (property == Property::stuck && result.jammed > 0) {
      result.judgements.push_back({property, result.jammed});
      continue;
    }
    if (!scenario_.properties.has(property)) continue;
    if (properties_of(Driver::stress).has(property)) {
      result.judgements.push_back({property, violations_[property]});
    } else {
      result.not_judged.add(property);
    }
  }
}

}  // namespace locklab::real::stress
