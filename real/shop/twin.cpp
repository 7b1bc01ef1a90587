#include "real/shop/twin.hpp"

#include <fmt/format.h>

#include "model/support/overloaded.hpp"

namespace locklab::real {
namespace {

std::string rows_text(const std::vector<event::ShopChanged>& products,
                      const std::map<std::string, std::string>& locks) {
  std::vector<std::string> rows;
  rows.reserve(products.size() + locks.size());
  for (const auto& [stock, orders, product] : products)
    rows.push_back(fmt::format("product {}: stock {}, orders {}", product, stock, orders));
  for (const auto& [key, owner] : locks) rows.push_back(fmt::format("lock {:?}: {:?}", key, owner));
  return fmt::format("{}", fmt::join(rows, "; "));
}

}  // namespace

ShopTwin::~ShopTwin() {
  if (ended_) pool_.give_back(std::move(shop_));
}

void ShopTwin::begin(const Scenario& scenario) {
  ended_ = false;
  if (!shop_) shop_ = pool_.take_database();
  shop_->reset(scenario.products, scenario.stock);
  shop_->follow_schedule();
  at_ = {};
  unchecked_ = false;
  connections_ = 0;
  calls_.clear();
  victim_.reset();
  buyers_ = {{{kSetupClient}, {.client = "setup", .user = scenario.users > 0 ? 1 : 0}}};
  products_ = shop_->products();
  locks_.clear();
}

// Of two transactions, the one that began to wait must be the heavier if the other is to be the victim.
void ShopTwin::expect_wait(ThreadId connection) {
  if (!victim_) shop_->add_weight(buyers_.at(connection).connection);
}

std::optional<Reply> ShopTwin::call(ThreadId connection, const Call& call, bool again) {
  unchecked_ = true;
  const Buyer& buyer = buyers_.at(connection);
  const std::optional<std::int64_t> victim = std::exchange(victim_, std::nullopt);
  if (!again) {
    const bool survives = victim && victim != buyer.connection;
    if (survives) shop_->add_weight(buyer.connection);
    calls_[buyer.connection].reset();
    shop_->send({call.words, buyer, at_});
    // It waits only until the victim is rolled back, so its answer is compared when the model gives its own.
    if (survives) return std::nullopt;
  }
  std::optional<Reply> reply = take_reply(buyer.connection);
  if (!reply && again && shop::limit_of(shop::statement_of(call.words))) {
    shop_->stop_waiting(buyer.connection);
    reply = take_reply(buyer.connection);
  }
  return reply;
}

std::optional<Reply> ShopTwin::take_reply(std::int64_t connection) {
  for (Database::Answer& answer : shop_->collect()) calls_[answer.connection] = std::move(answer.reply);
  std::optional<Reply> reply = calls_.at(connection);
  if (reply) calls_.erase(connection);
  return reply;
}

void ShopTwin::end() {
  pool_.offer_shop([this] { return shop_->file(); });
  ended_ = true;
}

void ShopTwin::see(const Event& event) {
  using namespace event;
  std::visit(Overloaded{
                 [&](const Arrived& request) {
                   connect(request.thread, {.client = std::string(1, letter(request.thread.client)),
                                            .user = request.user > 0 ? request.user : connections_ + 1,
                                            .product = request.product});
                 },
                 [&](const Spawned& child) { connect(child.thread, buyers_.at(child.parent)); },
                 [&](const Ended& ended) { close(ended.thread); },
                 [&](const Crashed& crashed) { crash(crashed.client); },
                 [&](const TimedOut& late) { time_out(late.thread, late.call); },
                 [&](const ConnectionClosed& drop) {
                   shop_->lose(buyers_.at(drop.thread).connection, !drop.unnoticed);
                 },
                 [&](const IsolationSet& set) { shop_->set_isolation(set.level); },
                 [&](const Deadlocked& victim) {
                   victim_ = buyers_.at(victim.thread).connection;
                   shop_->make_victim(*victim_);
                 },
                 [&](const ShopChanged& change) { products_.at(change.product - 1) = change; },
                 [&](const LockRowChanged& row) {
                   locks_.erase(row.key);
                   if (row.owner) locks_[row.key] = *row.owner;
                 },
                 [](const auto&) {},
             },
             event.what);
}

void ShopTwin::connect(ThreadId thread, Buyer buyer) {
  buyer.connection = ++connections_;
  buyers_[thread] = std::move(buyer);
}

void ShopTwin::close(ThreadId thread) {
  if (!buyers_.contains(thread)) return;
  shop_->close(buyers_.at(thread).connection);
  calls_.erase(buyers_.at(thread).connection);
}

// Its threads that wait go first, or they would get what its others let go of.
void ShopTwin::crash(ClientId client) {
  for (const bool only_waiting : {true, false}) {
    for (const auto& [thread, buyer] : buyers_) {
      if (thread.client == client && (!only_waiting || calls_.contains(buyer.connection))) close(thread);
    }
  }
}

void ShopTwin::time_out(ThreadId thread, const Call& call) {
  if (call.service != Service::shop) return;
  const std::int64_t old = buyers_.at(thread).connection;
  const bool inside = shop_->is_in_transaction(old) || shop_->is_spoilt(old);
  close(thread);
  connect(thread, buyers_.at(thread));
  if (inside && !shop::is_boundary(shop::statement_of(call.words))) shop_->spoil(connections_);
}

std::optional<Disagreement> ShopTwin::compare() {
  if (!std::exchange(unchecked_, false)) return std::nullopt;
  Disagreement found{.subject = "after the step, locklab looks at the shop's tables",
                     .modelled = rows_text(products_, locks_),
                     .real = rows_text(shop_->products(), shop_->locks())};
  return found.modelled == found.real ? std::nullopt : std::optional(std::move(found));
}

}  // namespace locklab::real
