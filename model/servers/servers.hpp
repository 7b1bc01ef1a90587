// All the servers of a world. The rules of calls, crashes and pauses reach them through each() and visit().
#pragma once
#include <tuple>

#include "model/servers/redis/node.hpp"
#include "model/servers/shop/shop.hpp"
#include "model/servers/zookeeper/zookeeper.hpp"
#include "model/support/error.hpp"

namespace locklab {

struct Servers {
  // Those of which a world has one.
  using Singles = std::tuple<Shop, ZooKeeper>;

  std::vector<Node> nodes;
  Singles singles;

  Servers() = default;
  explicit Servers(const Scenario& scenario) : nodes(scenario.nodes) {
    each([&](NodeId /*id*/, auto& server) { server.begin(scenario); });
  }

  // Properties are about the shop, so it alone is known by name.
  [[nodiscard]] const Shop& shop() const { return std::get<Shop>(singles); }

  // Each calls use(id, server).
  void each(const auto& use) { each_of(*this, use); }
  void each(const auto& use) const { each_of(*this, use); }
  void each_single(const auto& use) const {
    std::apply([&](auto&... server) { (use(server.kId, server), ...); }, singles);
  }

  // Gives use(server).
  template <class Use>
  auto visit(NodeId id, const Use& use) {
    return is_redis(id) ? use(nodes[index(id)]) : visit_single(id, use);
  }

  // Whether test(server) is true of any.
  [[nodiscard]] bool any(const auto& test) const {
    return std::ranges::any_of(nodes, test) ||
           std::apply([&](const auto&... server) { return (test(server) || ...); }, singles);
  }

  bool operator==(const Servers&) const = default;

 private:
  static void each_of(auto& self, const auto& use) {
    for (std::size_t node = 0; node < self.nodes.size(); ++node)
      use(static_cast<NodeId>(node), self.nodes[node]);
    std::apply([&](auto&... server) { (use(server.kId, server), ...); }, self.singles);
  }

  template <std::size_t kPlace = 0, class Use>
  auto visit_single(NodeId id, const Use& use) {
    auto& server = std::get<kPlace>(singles);
    if constexpr (kPlace + 1 < std::tuple_size_v<Singles>) {
      if (server.kId != id) return visit_single<kPlace + 1>(id, use);
    }
    ensure(server.kId == id, "every service has a server");
    return use(server);
  }
};

// The time that the call may block for, if that is bounded.
inline std::optional<Millis> blocking_limit(const Call& call) {
  if (is_redis(call.server())) return Node::blocking_limit(call);
  return Servers().visit(call.server(), [&](const auto& server) { return server.blocking_limit(call); });
}

}  // namespace locklab
