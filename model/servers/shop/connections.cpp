// How a connection to the shop is closed or lost, and what goes with it.
#include "model/servers/shop/calls.hpp"
#include "model/servers/shop/shop.hpp"

namespace locklab {

ShopConnection* Shop::connection_of(ThreadId thread) {
  const auto found = std::ranges::find(connections, thread, &ShopConnection::thread);
  return found == connections.end() ? nullptr : &*found;
}

void Shop::roll_back(ShopConnection& connection, ServerContext& context) {
  context.observations.emplace_back(observed::RolledBack{connection.id});
  lock_table.roll_back(connection.id, level());
  connection.transaction = {};
  connection.standing = ShopConnection::Standing::idle;
}

void Shop::close(ShopConnection& connection, ServerContext& context) {
  if (connection.standing == ShopConnection::Standing::in_transaction)
    context.tell<event::RolledBack>(connection.thread);
  roll_back(connection, context);
  while (!connection.names.empty()) {
    const std::string name = connection.names.front();
    std::erase(connection.names, name);
    lock_table.unlock(connection.id, {shop::Table::names, name});
    context.tell<event::NamedLockFreed>(connection.id.client, name);
  }
}

void Shop::forget_idle_connections() {
  std::erase_if(connections, [](const ShopConnection& it) {
    return it.standing == ShopConnection::Standing::idle && it.names.empty() && !it.blocked;
  });
}

void Shop::on_thread_end(ThreadId thread, ServerContext& context) {
  ShopConnection* own = connection_of(thread);
  if (own == nullptr) return;
  close(*own, context);
  own->blocked = false;
  forget_idle_connections();
}

void Shop::on_time_out(ThreadId thread, const Call& call, ServerContext& context) {
  ShopConnection* own = connection_of(thread);
  if (own == nullptr) return;
  const bool goes_on = own->client_is_in_transaction() && !shop::is_boundary(shop::statement_of(call.words));
  close(*own, context);
  if (goes_on) own->standing = ShopConnection::Standing::lost_in_transaction;
  forget_idle_connections();
}

// The shop learns that it is closed only after the call has come, and keeps its locks until then.
// The shop is as patient with a client as a client is with it.
void Shop::on_silence(ClientId client, bool silent, ServerContext& context) {
  for (ShopConnection& connection : connections) {
    if (connection.thread.client != client || connection.droppable.has_value() == silent) continue;
    connection.droppable =
        silent ? std::optional(context.time.now() + context.scenario.timeout) : std::nullopt;
  }
}

bool Shop::has_session(ClientId client) const {
  return std::ranges::any_of(connections, [&](const ShopConnection& it) {
    return it.thread.client == client && it.has_something_to_lose();
  });
}

void Shop::list_faults(NodeId /*id*/, const FaultScope& /*scope*/, std::vector<Option>& options) const {
  for (const ShopConnection& it : connections) {
    if (it.droppable && it.has_something_to_lose())
      offer(options, {Move::close_connection, it.thread}).earliest = it.droppable;
  }
}

// Between transactions a pool may replace the connection without a word, so both are tried.
std::optional<Struck> Shop::take(const Choice& choice, ServerContext& context) {
  if (choice.move != Move::close_connection) return std::nullopt;
  ShopConnection& own = *connection_of(choice.thread);
  const bool inside = own.standing == ShopConnection::Standing::in_transaction;
  const bool unnoticed = !inside && !own.blocked && context.time.draw(0, 1) == 1;
  context.tell<event::ConnectionClosed>(choice.thread, unnoticed);
  close(own, context);
  if (!unnoticed)
    own.standing = inside ? ShopConnection::Standing::lost_in_transaction : ShopConnection::Standing::lost;
  forget_idle_connections();
  return Struck{};
}

}  // namespace locklab
