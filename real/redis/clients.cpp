#include "real/redis/clients.hpp"

#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/commands.hpp"
#include "real/redis/replica.hpp"

namespace locklab::real {
namespace {

// BLPOP, BRPOP and the like.
bool may_block(const Words& command) { return redis::spells(std::string_view(command[0]).substr(0, 1), "B"); }

}  // namespace

Clients::Client& Clients::client(ThreadId thread) {
  auto found = clients_.find(thread);
  if (found == clients_.end()) found = clients_.emplace(thread, Client{server_.connect()}).first;
  return found->second;
}

// WAIT is documented to wait for its connection's own writes, but Redis 7.0 also waits for all that others
// wrote before the connection's last command, even a read. That shows only while a replica lags. Then WAIT
// goes on a second connection, whose last command came straight after the thread's last write.
std::optional<Reply> Clients::call(ThreadId thread, const Words& command, bool lagging) {
  Client& caller = client(thread);
  const bool waits_for_others = lagging && server_.name() == "Redis" && server_.version().starts_with("7.0.");
  const bool waits = as_wait(command) && !caller.queuing;
  if (!waits && !may_block(command)) {
    Reply reply = waits_for_others ? call_noting_writes(caller, command) : caller.connection.call(command);
    caller.queuing = reply == Reply::status("QUEUED") || redis::spells(command[0], "MULTI");
    return reply;
  }
  caller.blocked = &caller.connection;
  if (waits && waits_for_others) {
    if (!caller.at_last_write) caller.at_last_write = server_.connect();
    caller.blocked = &*caller.at_last_write;
  }
  caller.blocked->send(command);
  return held_reply(thread);
}

Reply Clients::call_noting_writes(Client& caller, const Words& command) {
  const std::int64_t offset = replication_offset(server_);
  Reply reply = caller.connection.call(command);
  if (replication_offset(server_) == offset) return reply;
  caller.at_last_write.emplace(server_.connect()).call({"PING"});
  caller.wrote_while_lagging = true;
  return reply;
}

std::optional<Reply> Clients::held_reply(ThreadId thread) {
  Client& caller = client(thread);
  if (caller.blocked == nullptr) return std::nullopt;
  server_.settle();
  std::optional<Reply> reply = caller.blocked->poll();
  if (!reply) return reply;
  // A WAIT counts as a read, so a thread that has written nothing needs a fresh connection for the next.
  if (caller.blocked != &caller.connection && !caller.wrote_while_lagging) caller.at_last_write.reset();
  caller.blocked = nullptr;
  return reply;
}

std::optional<Reply> Clients::use_channel(ClientId client, const redis::ChannelCall& call) {
  using enum redis::ChannelCall::Verb;
  const std::string channel(call.channel);
  const std::tuple name(client, channel, call.subscriber);
  if (call.verb != next && subscriptions_.erase(name) > 0) server_.settle();
  if (call.verb == unsubscribe) return Reply::status("OK");
  if (!subscriptions_.contains(name)) {
    Reply confirmation =
        subscriptions_.emplace(name, server_.connect()).first->second.call({"SUBSCRIBE", channel});
    if (confirmation.kind == Reply::Kind::error) return confirmation;
  }
  if (call.verb == subscribe) return Reply::status("OK");
  server_.settle();
  const std::optional<Reply> message = subscriptions_.at(name).poll();
  return message && !message->items.empty() ? message->items.back() : message;
}

void Clients::rename(ThreadId thread, ThreadId name) {
  if (auto place = clients_.extract(thread)) {
    place.key() = name;
    clients_.insert(std::move(place));
  }
}

void Clients::disconnect(ThreadId thread) {
  const auto found = clients_.find(thread);
  if (found == clients_.end()) return;
  const bool was_blocked = found->second.blocked != nullptr;
  clients_.erase(found);
  if (was_blocked) server_.settle();
}

void Clients::disconnect(ClientId client) {
  if (std::erase_if(clients_, [&](const auto& entry) { return entry.first.client == client; }) > 0)
    server_.settle();
}

void Clients::wake_server() {
  if (std::ranges::any_of(clients_, [](const auto& entry) { return entry.second.blocked != nullptr; }))
    server_.settle();
}

}  // namespace locklab::real
