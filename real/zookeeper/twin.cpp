#include "real/zookeeper/twin.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "model/servers/zookeeper/zookeeper.hpp"

namespace locklab::real {

ZooKeeperTwin::Subtree::Subtree(ZooKeeperServer& shared)
    : server(shared), root(shared.unused_root()), onlooker(shared, "") {
  onlooker.call({root, zk::Create{}});
}

void ZooKeeperTwin::Subtree::list_under(const std::string& path, Znodes& found) {
  const Reply names = onlooker.call({root + path, zk::Children{}}).value_or(Reply{});
  for (const Reply& name : names.items) {
    const std::string child = path + '/' + name.bytes;
    found[child] = onlooker.call({root + child, zk::Get{}}).value_or(Reply{}).bytes;
    list_under(child, found);
  }
  if (onlooker.session_over()) server.fail("closed a connection");
}

ZooKeeperClient& ZooKeeperTwin::client_of(ClientId client) {
  if (!tree_) tree_ = std::make_unique<Subtree>(pool_.zookeeper());
  unchecked_ = true;
  return tree_->clients.try_emplace(client, tree_->server, tree_->root).first->second;
}

void ZooKeeperTwin::begin(const Scenario& /*scenario*/) {
  tree_.reset();
  modelled_.clear();
  unchecked_ = false;
}

void ZooKeeperTwin::see(const Event& event) {
  if (const auto* expiry = std::get_if<event::SessionExpired>(&event.what)) {
    client_of(expiry->client).lose_session();
  } else if (const auto* change = std::get_if<event::ZnodeChanged>(&event.what)) {
    modelled_.erase(change->path);
    if (change->data) modelled_[change->path] = *change->data;
  }
}

std::optional<Reply> ZooKeeperTwin::call(ThreadId connection, const Call& call, bool again) {
  if (!again) pool_.count({.commands = 1});
  ZooKeeperClient& client = client_of(connection.client);
  std::optional<Reply> reply = client.call(zk::request_of(call.words), connection.slot);
  if (client.session_over()) tree_->clients.erase(connection.client);
  return reply;
}

std::optional<Disagreement> ZooKeeperTwin::compare() {
  if (!std::exchange(unchecked_, false)) return std::nullopt;
  Znodes real;
  tree_->list_under("", real);
  if (real == modelled_) return std::nullopt;
  return Disagreement{.subject = "after the step, locklab looks at ZooKeeper's znodes",
                      .modelled = fmt::format("{}", modelled_),
                      .real = fmt::format("{}", real)};
}

void ZooKeeperTwin::end() {
  if (!tree_) return;
  for (const auto& [path, data] : std::views::reverse(modelled_))
    tree_->onlooker.call({tree_->root + path, zk::Delete{}});
  tree_->onlooker.call({tree_->root, zk::Delete{}});
  tree_.reset();
}

std::optional<Reply> ZooKeeperTwin::reply_when_late(const Call& call) const {
  return ZooKeeper::blocking_limit(call) ? std::optional(Reply::integer(0)) : std::nullopt;
}

}  // namespace locklab::real
