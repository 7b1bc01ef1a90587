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
  if (names.kind == Reply::Kind::failure) server.fail("closed a connection");
}

std::optional<Reply> ZooKeeperTwin::Session::call_in_vain(const zk::Request& request, int slot) {
  const int connections = link.connections_made();
  link.cut_at_next_request();
  std::optional<Reply> reply = client.call(request, slot);
  link.await("take a client back",
             [&] { return link.connections_made() > connections && client.connected(); });
  return reply;
}

ZooKeeperTwin::Session& ZooKeeperTwin::session_of(ClientId client) {
  if (!tree_) tree_ = std::make_unique<Subtree>(pool_.zookeeper());
  unchecked_ = true;
  return tree_->sessions.try_emplace(client, tree_->server, tree_->root).first->second;
}

void ZooKeeperTwin::begin(const Scenario& /*scenario*/) {
  tree_.reset();
  modelled_.clear();
  unchecked_ = false;
}

void ZooKeeperTwin::see(const Event& event) {
  if (const auto* expiry = std::get_if<event::SessionExpired>(&event.what)) {
    session_of(expiry->client).client.lose_session();
  } else if (const auto* drop = std::get_if<event::ConnectionDropped>(&event.what)) {
    session_of(drop->client).call_in_vain({"", zk::Exists{}}, 0);
  } else if (const auto* miss = std::get_if<event::ConnectionMissed>(&event.what)) {
    session_of(miss->client).misses_connection = true;
  } else if (const auto* removal = std::get_if<event::ContainerRemoved>(&event.what)) {
    // The server's own round of the containers cannot be aimed. It too deletes only what is empty.
    tree_->onlooker.call({tree_->root + removal->path, zk::Delete{}});
    unchecked_ = true;
  } else if (const auto* change = std::get_if<event::ZnodeChanged>(&event.what)) {
    modelled_.erase(change->path);
    if (change->data) modelled_[change->path] = *change->data;
  }
}

std::optional<Reply> ZooKeeperTwin::call(ThreadId connection, const Call& call, bool again) {
  if (!again) pool_.count({.commands = 1});
  Session& session = session_of(connection.client);
  const zk::Request request = zk::request_of(call.words);
  std::optional<Reply> reply = std::exchange(session.misses_connection, false)
                                   ? session.call_in_vain(request, connection.slot)
                                   : session.client.call(request, connection.slot);
  if (session.client.session_over()) tree_->sessions.erase(connection.client);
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

bool ZooKeeperTwin::is_as_good(const event::Answered& modelled, const Reply& real) const {
  const bool are_lists = modelled.reply.kind == Reply::Kind::array && real.kind == Reply::Kind::array;
  return are_lists ? std::ranges::is_permutation(modelled.reply.items, real.items)
                   : Twin::is_as_good(modelled, real);
}

}  // namespace locklab::real
