// All the servers of a world. The rules of calls, crashes and pauses reach them through each() and visit().
#pragma once
#include <tuple>

#include "model/servers/redis/node.hpp"
#include "model/servers/shop/shop.hpp"
#include "model/servers/zookeeper/zookeeper.hpp"
#include "model/support/error.hpp"
#include "model/world/parts.hpp"

namespace locklab {

class Servers {
 public:
  // Those of which a world has one.
  using Singles = std::tuple<Shop, ZooKeeper>;
  static_assert(kMostServers == kMaxNodes + std::tuple_size_v<Singles>);

  Servers() = default;
  explicit Servers(const Scenario& scenario) : nodes_(scenario.nodes) {
    each([&](NodeId /*id*/, auto& server) { server.begin(scenario); });
  }

  void load_with(PartLoader* loader) { access_.loader = loader; }

  [[nodiscard]] std::span<const Node> nodes() const { return all(this).nodes_; }
  std::span<Node> nodes() { return all(this).nodes_; }
  [[nodiscard]] const Singles& singles() const { return all(this).singles_; }
  Singles& singles() { return all(this).singles_; }
  // Properties are about the shop, so it alone is known by name.
  [[nodiscard]] const Shop& shop() const {
    access_.need(part_of(kShop));
    return std::get<Shop>(singles_);
  }

  // It loads none.
  void each_id(const auto& use) const {
    for (std::size_t node = 0; node < nodes_.size(); ++node) use(static_cast<NodeId>(node));
    std::apply([&](const auto&... server) { (use(server.kId), ...); }, singles_);
  }

  // Each calls use(id, server).
  void each(const auto& use) { each_loaded_of(all(this), use); }
  void each(const auto& use) const { each_loaded_of(all(this), use); }
  void each_loaded(const auto& use) { each_loaded_of(*this, use); }
  void each_single(const auto& use) {
    std::apply([&](auto&... server) { ((access_.need(part_of(server.kId)), use(server.kId, server)), ...); },
               singles_);
  }
  // It may pass over a server that does not name the client.
  void each_naming(ClientId client, const auto& use) {
    access_.need_those_that_have(names(client), kServerParts);
    each_loaded_of(*this, use);
  }

  // Gives use(server).
  auto visit(NodeId id, const auto& use) { return visit_in(*this, id, use); }
  auto visit(NodeId id, const auto& use) const { return visit_in(*this, id, use); }

  [[nodiscard]] bool any_is_troubled(PartSet among = kServerParts) const {
    return any(Trait::troubled, among, [](const auto& server) { return server.is_troubled(); });
  }
  [[nodiscard]] bool any_is_entangled() const {
    return any(Trait::entangled, kServerParts, [](const auto& server) { return server.is_entangled(); });
  }
  [[nodiscard]] bool any_has_session(ClientId client, PartSet among = kServerParts) const {
    return any(session_trait(client), among, [&](const auto& server) { return server.has_session(client); });
  }

  bool operator==(const Servers&) const = default;

 private:
  template <class Self>
  static Self& all(Self* self) {
    self->access_.need(kServerParts);
    return *self;
  }

  static void each_loaded_of(auto& self, const auto& use) {
    const PartSet missing = self.access_.missing(kServerParts);
    const auto use_if_loaded = [&](NodeId id, auto& server) {
      if ((missing & set_of(part_of(id))) == 0) use(id, server);
    };
    for (std::size_t node = 0; node < self.nodes_.size(); ++node)
      use_if_loaded(static_cast<NodeId>(node), self.nodes_[node]);
    std::apply([&](auto&... server) { (use_if_loaded(server.kId, server), ...); }, self.singles_);
  }

  [[nodiscard]] bool any(Trait trait, PartSet among, const auto& has_it) const {
    bool found = false;
    each_loaded_of(*this, [&](NodeId id, const auto& server) {
      found = found || ((among & set_of(part_of(id))) != 0 && has_it(server));
    });
    return found || access_.any_missing_has(trait, among);
  }

  template <std::size_t kPlace = 0>
  static auto visit_single(auto& singles, NodeId id, const auto& use) {
    auto& server = std::get<kPlace>(singles);
    if constexpr (kPlace + 1 < std::tuple_size_v<Singles>) {
      if (server.kId != id) return visit_single<kPlace + 1>(singles, id, use);
    }
    ensure(server.kId == id, "every service has a server");
    return use(server);
  }

  static auto visit_in(auto& self, NodeId id, const auto& use) {
    self.access_.need(part_of(id));
    return is_redis(id) ? use(self.nodes_[index(id)]) : visit_single(self.singles_, id, use);
  }

  std::vector<Node> nodes_;
  Singles singles_;
  PartAccess access_;
};

// The time that the call may block for, if that is bounded.
inline std::optional<Millis> blocking_limit(const Call& call) {
  if (is_redis(call.server())) return Node::blocking_limit(call);
  return Servers().visit(call.server(), [&](const auto& server) { return server.blocking_limit(call); });
}

}  // namespace locklab
