// What the shop shows of itself to the rules, to a search and to people.
#include "model/servers/shop/shop.hpp"

#include <fmt/core.h>

namespace locklab {

bool Shop::on_release(RequestId request) {
  bool any = false;
  for (LockRow& row : locks) {
    if (row.writer == request) row.writer.released = any = true;
  }
  return any;
}

bool Shop::keeps_for(ThreadId thread, RequestId request, Timeline& /*time*/) const {
  return std::ranges::count(connections, thread, &ShopConnection::thread) > 0 ||
         std::ranges::count(locks, request, &LockRow::writer) > 0;
}

void Shop::canonicalize(const Canonicalizer& canonicalizer) {
  for (Customer& buyer : orders) canonicalizer.anonymize(buyer.request);
  for (LockRow& row : locks) canonicalizer.anonymize(row.writer);
}

void Shop::sort_clients(const ClientOrder& order) {
  sort_customers(orders, order);
  order.sort(connections, [](const ShopConnection& it) { return it.id.client; });
}

void Shop::tell_changes(const Shop& before, EventSink& events) const {
  for (std::uint8_t product = 0; product < products.size(); ++product) {
    const auto stock = static_cast<int>(products[product].stock);
    if (stock != static_cast<int>(before.products[product].stock) ||
        orders_for(product) != before.orders_for(product))
      events.tell(event::ShopChanged{stock, orders_for(product), product + 1});
  }
  for (const LockRow& row : before.locks) {
    if (std::ranges::count(locks, row.key, &LockRow::key) == 0) events.tell(event::LockRowChanged{row.key});
  }
  for (const LockRow& row : locks) {
    const auto is_same = [&](const LockRow& old) {
      return old.key == row.key && old.owner == row.owner && old.writer.is(row.writer);
    };
    if (std::ranges::none_of(before.locks, is_same))
      events.tell(event::LockRowChanged{row.key, row.owner, row.writer.client});
  }
}

Description Shop::describe(NodeId id) const {
  Description described{.server = id, .figures = {0, std::ssize(orders)}};
  for (const LockRow& row : locks) {
    described.locks.push_back({row.key, row.writer.client});
    described.lines.push_back("row " + row.key);
  }
  for (const ShopConnection& connection : connections) {
    for (const std::string& name : connection.names) {
      described.locks.push_back({name, connection.id.client});
      described.lines.push_back("named lock " + name);
    }
  }
  std::string stocks;
  for (const ProductRow& row : products) {
    described.figures[0] += row.stock;
    stocks += fmt::format("stock {}, ", row.stock);
  }
  described.lines.push_back(fmt::format("{}orders {}", stocks, orders.size()));
  return described;
}

Reply Shop::picture() const {
  Reply all = Reply::array({});
  for (std::uint8_t product = 0; product < products.size(); ++product)
    all.items.push_back(
        Reply::array_of(Reply::integer(products[product].stock), Reply::integer(orders_for(product))));
  return all;
}

int Shop::orders_for(std::uint8_t product) const {
  return static_cast<int>(std::ranges::count(orders, product, &Customer::product));
}

int Shop::orders_by(const Customer& customer) const {
  return static_cast<int>(std::ranges::count_if(orders, [&](const Customer& buyer) {
    return customer.user != 0 ? buyer.user == customer.user : buyer.request == customer.request;
  }));
}

}  // namespace locklab
