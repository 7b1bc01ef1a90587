#include "real/zookeeper/twin.hpp"

#include <fmt/ranges.h>

#include <ranges>

namespace locklab::real {

ZooKeeperTwin::ZooKeeperTwin(ZooKeeperServer& server)
    : server_(server), root_(server.unused_root()), onlooker_(server, "") {
  onlooker_.call({"create", root_, "", "persistent"}, 0);
}

std::optional<Reply> ZooKeeperTwin::call(ThreadId thread, const Words& words) {
  ZooKeeperClient& client = clients_.try_emplace(thread.client, server_, root_).first->second;
  std::optional<Reply> reply = client.call(words, thread.slot + 1);
  if (client.session_over()) clients_.erase(thread.client);
  return reply;
}

void ZooKeeperTwin::see(const Event& event) {
  if (const auto* expiry = std::get_if<event::SessionExpired>(&event.what)) {
    clients_.try_emplace(expiry->client, server_, root_).first->second.lose_session();
  } else if (const auto* change = std::get_if<event::ZnodeChanged>(&event.what)) {
    modelled_.erase(change->path);
    if (change->data) modelled_[change->path] = *change->data;
  }
}

void ZooKeeperTwin::list_under(const std::string& path, Znodes& found) {
  const Reply names = onlooker_.call({"children", root_ + path}, 0).value_or(Reply{});
  for (const Reply& name : names.items) {
    const std::string child = path + '/' + name.bytes;
    found[child] = onlooker_.call({"get", root_ + child}, 0).value_or(Reply{}).bytes;
    list_under(child, found);
  }
  if (onlooker_.session_over()) server_.fail("closed a connection");
}

std::optional<Disagreement> ZooKeeperTwin::compare(Instant at) {
  Znodes real;
  list_under("", real);
  if (real == modelled_) return std::nullopt;
  return Disagreement{.at = at,
                      .subject = "after the step, locklab looks at ZooKeeper's znodes",
                      .modelled = fmt::format("{}", modelled_),
                      .real = fmt::format("{}", real)};
}

void ZooKeeperTwin::clear() {
  for (const auto& [path, data] : std::views::reverse(modelled_)) onlooker_.call({"delete", root_ + path}, 0);
  onlooker_.call({"delete", root_}, 0);
}

}  // namespace locklab::real
