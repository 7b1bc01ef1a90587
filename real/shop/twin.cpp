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

void ShopTwin::begin(const Scenario& scenario) {
  shop_.reset(scenario.products, scenario.stock);
  at_ = {};
  unchecked_ = false;
  connections_ = 0;
  buyers_ = {{{kSetupClient}, {.client = "setup", .user = scenario.users > 0 ? 1 : 0}}};
  products_ = shop_.products();
  locks_.clear();
}

std::optional<Reply> ShopTwin::call(ThreadId connection, const Call& call, bool /*again*/) {
  unchecked_ = true;
  return shop_.run(shop::statement_of(call.words), buyers_.at(connection), at_);
}

void ShopTwin::end() {
  pool_.offer_shop([this] { return shop_.file(); });
}

void ShopTwin::see(const Event& event) {
  using namespace event;
  std::visit(Overloaded{
                 [&](const Arrived& request) {
                   ++connections_;
                   buyers_[request.thread] = {connections_, std::string(1, letter(request.thread.client)),
                                              request.user > 0 ? request.user : connections_,
                                              request.product};
                 },
                 [&](const Spawned& child) {
                   buyers_[child.thread] = buyers_.at(child.parent);
                   buyers_[child.thread].connection = ++connections_;
                 },
                 [&](const RolledBack& undone) { shop_.roll_back(buyers_.at(undone.thread).connection); },
                 [&](const ShopChanged& change) { products_.at(change.product - 1) = change; },
                 [&](const LockRowChanged& row) {
                   locks_.erase(row.key);
                   if (row.owner) locks_[row.key] = *row.owner;
                 },
                 [](const auto&) {},
             },
             event.what);
}

std::optional<Disagreement> ShopTwin::compare() {
  if (!std::exchange(unchecked_, false)) return std::nullopt;
  Disagreement found{.subject = "after the step, locklab looks at the shop's tables",
                     .modelled = rows_text(products_, locks_),
                     .real = rows_text(shop_.products(), shop_.locks())};
  return found.modelled == found.real ? std::nullopt : std::optional(std::move(found));
}

}  // namespace locklab::real
