#include "model/servers/shop/calls.hpp"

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
  if (verb == "insert_lock") return InsertLock{words.at(1), words.at(2)};
  ensure(verb == "delete_lock", "the runtime makes only the calls that the shop has");
  return words.size() > 2 ? DeleteLock{words[1], words[2]} : DeleteLock{words.at(1)};
}

}  // namespace locklab::shop
