#include "model/servers/shop/calls.hpp"

#include <fmt/core.h>

#include "model/support/error.hpp"

namespace locklab::shop {

Statement statement_of(const Words& words) {
  const std::string& verb = words.at(0);
  const auto fence_at = [&](std::size_t place) {
    return place < words.size() ? std::optional(number_in(words[place])) : std::nullopt;
  };
  if (verb == "stock") return ReadStock{fence_at(1)};
  if (verb == "sell") return Sell{number_in(words.at(1)), fence_at(2)};
  if (verb == "decrement") return Decrement{};
  if (verb == "decrement_if_positive") return Decrement{true};
  if (verb == "add_order") return AddOrder{};
  if (verb == "orders") return CountOrders{};
  if (verb == "begin") return Begin{};
  if (verb == "commit") return Commit{};
  if (verb == "rollback") return Rollback{};
  if (verb == "stock_for_update") return ReadStock{.for_update = true};
  if (verb == "version") return ReadVersion{};
  if (verb == "sell_if_version")
    return Sell{.left = number_in(words.at(1)), .version = number_in(words.at(2))};
  if (verb == "unique_orders") return IndexOrders{};
  if (verb == "get_lock") return GetLock{words.at(1), WaitLimit::at(words, 2)};
  if (verb == "release_lock") return ReleaseLock{words.at(1)};
  if (verb == "insert_lock") return InsertLock{words.at(1), words.at(2)};
  ensure(verb == "delete_lock", "the runtime makes only the calls that the shop has");
  return words.size() > 2 ? DeleteLock{words[1], words[2]} : DeleteLock{words.at(1)};
}

Reply stale_fence(std::int64_t fence, std::int64_t seen) {
  return Reply::failure(fmt::format("fence {} is stale: the shop has seen {}", fence, seen));
}

}  // namespace locklab::shop
