#include "model/servers/zookeeper/zookeeper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

constexpr std::size_t kMostZnodes = 1'000;
constexpr const char* kSessionExpired = "the ZooKeeper session has expired";

std::string parent_of(const std::string& path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

bool is_child(const Znode& znode, const std::string& parent) {
  return znode.path != "/" && parent_of(znode.path) == parent;
}

bool is_path(const std::string& path) {
  const std::string closed = path + '/';
  const auto has = [&](std::string_view part) { return closed.find(part) != std::string::npos; };
  const auto is_control = [](char letter) { return letter >= 0 && letter < ' '; };
  return path.starts_with('/') && !has("//") && !has("/./") && !has("/../") &&
         !closed.starts_with("/zookeeper/") && std::ranges::none_of(path, is_control);
}

class Tree {
 public:
  Tree(ZooKeeper& keeper, ThreadId thread, RequestId sender)
      : keeper_(keeper), thread_(thread), sender_(sender) {}

  Znode* find(const std::string& path) {
    const auto found = std::ranges::find(keeper_.znodes, path, &Znode::path);
    return found == keeper_.znodes.end() ? nullptr : &*found;
  }

  // Parents are made as they are needed, as Curator does.
  Reply create(std::string path, const std::string& data, const std::string& mode) {
    const std::string parent_path = parent_of(path);
    if (find(parent_path) == nullptr && parent_path == "/") keeper_.znodes.push_back({parent_path});
    if (find(parent_path) == nullptr) {
      if (Reply made = create(parent_path, "", "persistent"); made.kind == Reply::Kind::error) return made;
    }
    Znode& parent = *find(parent_path);
    if (parent.owner)
      return Reply::error(fmt::format("{} is ephemeral, so it can have no children", parent_path));
    if (mode.ends_with("sequential")) path += fmt::format("{:010}", parent.children_made);
    if (find(path) != nullptr) return {};
    if (keeper_.znodes.size() >= kMostZnodes)
      return Reply::error(
          fmt::format("ZooKeeper may hold at most {} znodes: delete the old ones", kMostZnodes));
    ++parent.children_made;
    const bool ephemeral = mode.starts_with("ephemeral");
    keeper_.znodes.push_back({path, data, ephemeral ? std::optional(thread_.client) : std::nullopt, sender_});
    fire(path, false);
    fire(path, true);
    fire(parent_path, true);
    return Reply::text(path);
  }

  Reply set(const std::string& path, const std::string& data) {
    Znode* znode = find(path);
    if (znode == nullptr) return Reply::integer(0);
    znode->data = data;
    znode->writer = sender_;
    fire(path, false);
    return Reply::integer(1);
  }

  ZooKeeper::Outcome remove(const std::string& path) {
    const Znode* znode = find(path);
    if (znode == nullptr || !children(path).items.empty()) return {Reply::integer(0)};
    const RequestId writer = znode->writer;
    std::erase_if(keeper_.znodes, [&](const Znode& it) { return it.path == path; });
    fire(path, false);
    fire(path, true);
    fire(parent_of(path), true);
    return {Reply::integer(1), writer != sender_ ? std::optional(writer) : std::nullopt};
  }

  Reply children(const std::string& path) {
    std::vector<Reply> names;
    for (const Znode& znode : keeper_.znodes) {
      if (is_child(znode, path)) names.push_back(Reply::text(znode.path.substr(znode.path.rfind('/') + 1)));
    }
    return Reply::array(std::move(names));
  }

  void watch(const std::string& path, bool of_children) {
    const ZnodeWatch fresh{thread_, path, of_children};
    std::erase_if(keeper_.watches, [&](const ZnodeWatch& old) { return is_same(old, fresh); });
    keeper_.watches.push_back(fresh);
  }

  std::optional<Reply> await(const ZnodeWatch& wanted) {
    const auto found =
        std::ranges::find_if(keeper_.watches, [&](const ZnodeWatch& it) { return is_same(it, wanted); });
    if (found == keeper_.watches.end()) return Reply::failure(kSessionExpired);
    if (!found->fired) return std::nullopt;
    keeper_.watches.erase(found);
    return Reply::integer(1);
  }

 private:
  static bool is_same(const ZnodeWatch& first, const ZnodeWatch& second) {
    return first.owner == second.owner && first.path == second.path && first.children == second.children;
  }

  void fire(const std::string& path, bool of_children) {
    for (ZnodeWatch& it : keeper_.watches)
      it.fired = it.fired || (it.path == path && it.children == of_children);
  }

  ZooKeeper& keeper_;
  ThreadId thread_;
  RequestId sender_;
};

}  // namespace

ZooKeeper::Outcome ZooKeeper::run(const Words& words, ThreadId thread, RequestId sender) {
  if (const ZooKeeperSession* session = session_of(thread.client); session == nullptr) {
    sessions.push_back({thread.client});
  } else if (session->expired) {
    forget(thread.client);
    return {Reply::failure(kSessionExpired)};
  }
  const std::string_view call = words[0];
  const std::string& path = words[1];
  if (!is_path(call == "create" && words[3].ends_with("sequential") ? path + '0' : path))
    return {Reply::error(fmt::format("{} is no path for a znode: give one such as /locks/a", excerpt(path)))};

  Tree tree(*this, thread, sender);
  if (call == "create") return {tree.create(path, words[2], words[3])};
  if (call == "set") return {tree.set(path, words[2])};
  if (call == "delete") return tree.remove(path);
  if (call == "await") {
    const ThreadId owner{thread.client, static_cast<std::uint8_t>(std::stoi(words[3]) - 1)};
    return {tree.await({owner, path, words[2] == "children"})};
  }
  if (words.size() > 2) tree.watch(path, call == "children");
  if (call == "children") return {tree.children(path)};
  const Znode* znode = tree.find(path);
  if (call == "exists") return {Reply::integer(znode != nullptr ? 1 : 0)};
  ensure(call == "get", "the runtime makes only the calls that ZooKeeper has");
  return {znode != nullptr ? Reply::text(znode->data) : Reply{}};
}

const ZooKeeperSession* ZooKeeper::session_of(ClientId client) const {
  const auto found = std::ranges::find(sessions, client, &ZooKeeperSession::client);
  return found == sessions.end() ? nullptr : &*found;
}

ZooKeeperSession* ZooKeeper::session_of(ClientId client) {
  const auto found = std::ranges::find(sessions, client, &ZooKeeperSession::client);
  return found == sessions.end() ? nullptr : &*found;
}

void ZooKeeper::expire(ClientId client) {
  forget(client);
  sessions.push_back({.client = client, .expired = true});
  Tree tree(*this, {client}, kNobody);
  for (const Znode& znode : std::vector(znodes)) {
    if (znode.owner == client) tree.remove(znode.path);
  }
}

void ZooKeeper::forget(ClientId client) {
  std::erase_if(sessions, [&](const ZooKeeperSession& session) { return session.client == client; });
  std::erase_if(watches, [&](const ZnodeWatch& watch) { return watch.owner.client == client; });
}

}  // namespace locklab
