#include "real/redis/clients.hpp"

#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/commands.hpp"

namespace locklab::real {

Clients::Client& Clients::client(ThreadId thread) {
  auto found = clients_.find(thread);
  if (found == clients_.end()) found = clients_.emplace(thread, Client{server_.connect()}).first;
  return found->second;
}

std::optional<Reply> Clients::call(ThreadId thread, const Words& command) {
  Client& caller = client(thread);
  if (caller.queuing || !may_block(command)) {
    Reply reply = caller.connection.call(command);
    if (reply.kind != Reply::Kind::error || !caller.queuing || redis::spells(command[0], "EXEC"))
      caller.queuing = reply == Reply::status("QUEUED") || redis::spells(command[0], "MULTI");
    return reply;
  }
  caller.blocked = true;
  caller.connection.send(command);
  return held_reply(thread);
}

std::optional<Reply> Clients::held_reply(ThreadId thread) {
  Client& caller = client(thread);
  if (!caller.blocked) return std::nullopt;
  server_.settle();
  std::optional<Reply> reply = caller.connection.poll();
  caller.blocked = !reply;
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
  disconnect(name);
  if (auto place = clients_.extract(thread)) {
    place.key() = name;
    clients_.insert(std::move(place));
  }
}

void Clients::disconnect(ThreadId thread) {
  const auto found = clients_.find(thread);
  if (found == clients_.end()) return;
  const bool was_blocked = found->second.blocked;
  clients_.erase(found);
  if (was_blocked) server_.settle();
}

void Clients::disconnect(ClientId client) {
  if (std::erase_if(clients_, [&](const auto& entry) { return entry.first.client == client; }) > 0)
    server_.settle();
}

bool Clients::has_blocked_call() const {
  return std::ranges::any_of(clients_, [](const auto& entry) { return entry.second.blocked; });
}

void Clients::wake_server() {
  if (has_blocked_call()) server_.settle();
}

}  // namespace locklab::real
