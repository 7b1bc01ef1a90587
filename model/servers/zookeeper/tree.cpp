// What each call does to the tree of znodes, and to the watches on it.
#include <fmt/core.h>

#include "model/servers/zookeeper/calls.hpp"
#include "model/servers/zookeeper/order.hpp"
#include "model/servers/zookeeper/zookeeper.hpp"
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
  explicit Tree(ZooKeeper& server) : server_(server) {}

  Znode* find(const std::string& path) {
    const auto found = std::ranges::find(server_.znodes, path, &Znode::path);
    return found == server_.znodes.end() ? nullptr : &*found;
  }

  Reply create(std::string path, const zk::Create& made, RequestId by) {
    const std::string parent_path = parent_of(path);
    if (find(parent_path) == nullptr && parent_path == "/") server_.znodes.push_back({parent_path});
    if (find(parent_path) == nullptr) {
      if (Reply reply = create(parent_path, {.container = true}, by); reply.kind == Reply::Kind::error)
        return reply;
    }
    Znode& parent = *find(parent_path);
    if (parent.owner)
      return Reply::error(fmt::format("{} is ephemeral, so it can have no children", parent_path));
    if (made.sequential) path += fmt::format("{:010}", parent.children_made);
    if (find(path) != nullptr) return {};
    if (server_.znodes.size() >= kMostZnodes)
      return Reply::error(
          fmt::format("ZooKeeper may hold at most {} znodes: delete the old ones", kMostZnodes));
    ++parent.children_made;
    server_.znodes.push_back(
        {path, made.data, made.ephemeral ? std::optional(by.client) : std::nullopt, by, 0, made.container});
    fire_all(path);
    return Reply::text(path);
  }

  bool set(const std::string& path, const std::string& data, RequestId by) {
    Znode* znode = find(path);
    if (znode == nullptr) return false;
    znode->data = data;
    znode->writer = by;
    fire(path, false);
    return true;
  }

  // Gives the writer of the znode, if it went.
  std::optional<RequestId> remove(const std::string& path) {
    const Znode* znode = find(path);
    if (znode == nullptr || !children(path).empty()) return std::nullopt;
    const RequestId writer = znode->writer;
    std::erase_if(server_.znodes, [&](const Znode& it) { return it.path == path; });
    fire_all(path);
    return writer;
  }

  // The oldest first.
  Words children(const std::string& path) {
    Words names;
    for (const Znode& znode : server_.znodes) {
      if (is_child(znode, path)) names.push_back(znode.path.substr(znode.path.rfind('/') + 1));
    }
    return names;
  }

  void watch(const ZnodeWatch& fresh) {
    std::erase_if(server_.watches, [&](const ZnodeWatch& old) { return is_same(old, fresh); });
    server_.watches.push_back(fresh);
  }

  std::optional<Reply> await(const ZnodeWatch& wanted) {
    const auto found =
        std::ranges::find_if(server_.watches, [&](const ZnodeWatch& it) { return is_same(it, wanted); });
    if (found == server_.watches.end()) return Reply::failure(kSessionExpired);
    if (!found->fired) return std::nullopt;
    server_.watches.erase(found);
    return Reply::integer(1);
  }

 private:
  static bool is_same(const ZnodeWatch& first, const ZnodeWatch& second) {
    return first.owner == second.owner && first.path == second.path && first.children == second.children;
  }

  void fire(const std::string& path, bool of_children) {
    for (ZnodeWatch& it : server_.watches)
      it.fired = it.fired || (it.path == path && it.children == of_children);
  }

  // The znode has come or gone.
  void fire_all(const std::string& path) {
    fire(path, false);
    fire(path, true);
    fire(parent_of(path), true);
  }

  ZooKeeper& server_;
};

Reply flag_reply(bool value) { return Reply::integer(value ? 1 : 0); }

// Gives no reply to an await whose watch has not fired.
struct Operation {
  Tree tree;
  const std::string& path;
  const Sender& sender;
  ServerContext& context;

  std::optional<Reply> operator()(const zk::Create& create) {
    return tree.create(path, create, sender.request);
  }
  std::optional<Reply> operator()(const zk::Set& set) {
    return flag_reply(tree.set(path, set.data, sender.request));
  }

  std::optional<Reply> operator()(zk::Get /*get*/) {
    const Znode* znode = tree.find(path);
    return znode != nullptr ? Reply::text(znode->data) : Reply{};
  }

  std::optional<Reply> operator()(zk::Delete /*erase*/) {
    const std::optional<RequestId> writer = tree.remove(path);
    if (writer)
      context.observations.emplace_back(observed::Deleted{sender.request, sender.releasing, *writer});
    return flag_reply(writer.has_value());
  }

  std::optional<Reply> operator()(zk::Exists exists) {
    if (exists.watch) tree.watch({sender.thread, path, false});
    return flag_reply(tree.find(path) != nullptr);
  }

  std::optional<Reply> operator()(zk::Children children) {
    if (children.watch) tree.watch({sender.thread, path, true});
    return Reply::texts(zk::in_some_order(tree.children(path), context.time));
  }

  std::optional<Reply> operator()(const zk::Await& await) {
    return tree.await(
        {{sender.thread.client, static_cast<std::uint8_t>(await.watcher)}, path, await.of_children});
  }
};

}  // namespace

Served ZooKeeper::serve(const Call& call, const Sender& sender, CallContext& context) {
  const auto [path, operation] = zk::request_of(call.words);
  const auto* create = std::get_if<zk::Create>(&operation);
  Served served{.wrote = create != nullptr || std::holds_alternative<zk::Set>(operation)};
  if (!connect(sender.thread.client)) {
    served.reply = Reply::failure(kSessionExpired);
  } else if (!std::holds_alternative<zk::Await>(operation) && is_disconnected(sender.thread, context)) {
    served.reply = Reply::failure(kLostConnection);
  } else if (!is_path(create != nullptr && create->sequential ? path + '0' : path)) {
    served.reply =
        Reply::error(fmt::format("{} is no path for a znode: give one such as /locks/a", excerpt(path)));
  } else {
    served.reply = std::visit(Operation{Tree(*this), path, sender, context}, operation);
  }
  on_silence(sender.thread.client, sender.silent, context);
  if (!served.reply) return context.block(sender, std::get<zk::Await>(operation).limit, Reply::integer(0));
  const Reply& reply = *served.reply;
  served.met_lock =
      !served.wrote && (reply.number == 1 || reply.kind == Reply::Kind::text || !reply.items.empty());
  return served;
}

std::optional<Millis> ZooKeeper::blocking_limit(const Call& call) {
  const zk::Request request = zk::request_of(call.words);
  const auto* await = std::get_if<zk::Await>(&request.operation);
  return await != nullptr && await->limit ? std::optional(await->limit->fixed) : std::nullopt;
}

bool ZooKeeper::is_empty_container(const Znode& znode) const {
  return znode.container &&
         std::ranges::none_of(znodes, [&](const Znode& other) { return is_child(other, znode.path); });
}

void ZooKeeper::remove_container(ServerContext& context) {
  Words paths;
  for (const Znode& znode : znodes) {
    if (is_empty_container(znode)) paths.push_back(znode.path);
  }
  const std::string& path = paths[paths.size() > 1 ? context.time.pick(std::ssize(paths), 0) : 0];
  context.tell<event::ContainerRemoved>(path);
  Tree(*this).remove(path);
}

void ZooKeeper::delete_ephemerals(ClientId client) {
  for (const Znode& znode : std::vector(znodes)) {
    if (znode.owner == client) Tree(*this).remove(znode.path);
  }
}

}  // namespace locklab
