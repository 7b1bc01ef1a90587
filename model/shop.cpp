#include "model/shop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/error.hpp"

namespace locklab {
namespace {

// The refusal, if the word at `place` is a fence that is out of date.
std::optional<Reply> pass_fence(Shop& shop, const Words& words, std::size_t place) {
  if (words.size() <= place) return std::nullopt;
  const std::int64_t fence = std::stoll(words[place]);
  if (shop.fence && fence < *shop.fence) {
    return Reply::failure(fmt::format("fence {} is stale: the shop has seen {}", fence, *shop.fence));
  }
  shop.fence = fence;
  return std::nullopt;
}

bool is_up_to_date(const Shop& shop, RequestId request) {
  return std::ranges::find(shop.up_to_date, request) != shop.up_to_date.end();
}

Shop::Outcome order(Shop& shop, RequestId sender, Reply reply) {
  shop.orders.push_back(sender);
  return {.reply = std::move(reply), .ordered = true};
}

void set_stock(Shop& shop, std::int64_t stock, RequestId writer, bool writer_knows) {
  shop.stock = stock;
  shop.last_writer = writer;
  shop.up_to_date.assign(writer_knows ? 1 : 0, writer);
}

Shop::Outcome read_stock(Shop& shop, const Words& words, RequestId sender) {
  if (auto refusal = pass_fence(shop, words, 1)) return {.reply = std::move(*refusal)};
  if (!is_up_to_date(shop, sender)) shop.up_to_date.push_back(sender);
  return {.reply = Reply::integer(shop.stock)};
}

Shop::Outcome sell(Shop& shop, const Words& words, RequestId sender) {
  if (auto refusal = pass_fence(shop, words, 2)) return {.reply = std::move(*refusal)};
  Shop::Outcome outcome = order(shop, sender, Reply::status("OK"));
  if (!is_up_to_date(shop, sender)) outcome.overwrote = shop.last_writer;
  set_stock(shop, std::stoll(words[1]), sender, true);
  return outcome;
}

Shop::Outcome decrement(Shop& shop, RequestId sender) {
  const bool knows = !shop.last_writer || is_up_to_date(shop, sender);
  // Unsigned, so that a design which set the lowest possible stock wraps round as it would in Lua.
  set_stock(shop, static_cast<std::int64_t>(static_cast<std::uint64_t>(shop.stock) - 1), sender, knows);
  return order(shop, sender, Reply::integer(1));
}

}  // namespace

Shop::Outcome Shop::run(const Words& words, RequestId sender) {
  const std::string& call = words.front();
  if (call == "stock") return read_stock(*this, words, sender);
  if (call == "sell") return sell(*this, words, sender);
  if (call == "decrement") return decrement(*this, sender);
  if (call == "decrement_if_positive")
    return stock > 0 ? decrement(*this, sender) : Outcome{Reply::integer(0)};
  if (call == "add_order") return order(*this, sender, Reply::status("OK"));
  ensure(call == "orders", "the runtime makes only the calls that the shop has");
  return {.reply = Reply::integer(std::ranges::count(orders, sender))};
}

}  // namespace locklab
