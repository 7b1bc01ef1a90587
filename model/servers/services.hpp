// The one table of what a call can go to, with all that the world must know of a server before it has one.
#pragma once
#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "model/support/ids.hpp"

namespace locklab {

// Numbered after the Redis nodes, up to 15. Reports list servers in this order.
inline constexpr NodeId kZooKeeper{kMaxNodes};
inline constexpr NodeId kShop{kMaxNodes + 1};
inline constexpr int kMostServers = kMaxNodes + 2;

// In the order of the table. `channel` is a subscription's connection to a Redis node.
enum class Service : std::uint8_t { redis, shop, channel, zookeeper };

struct ServiceInfo {
  std::string_view name;         // in Lua and in traces
  std::optional<NodeId> server;  // none: each call names a Redis node
  bool drops_silent = false;     // it may drop a silent client's connection, if it keeps anything for that
  bool heartbeats = false;       // the server notices a client's silence between calls too
  bool delays = true;            // the fault `delay` strikes its calls
  bool runs_abandoned = false;   // a delayed call may run after its sender has given up
  bool times_blocking = false;  // the server's wall clock ends a call that blocks, and not the client's timer
};

inline constexpr auto kServices = std::to_array<ServiceInfo>({
    {.name = "redis", .runs_abandoned = true, .times_blocking = true},
    {.name = "shop", .server = kShop, .drops_silent = true, .delays = false},
    {.name = "channel"},
    {.name = "zookeeper", .server = kZooKeeper, .heartbeats = true},
});

constexpr const ServiceInfo& info_of(Service service) { return kServices[static_cast<std::size_t>(service)]; }

// Of the server's first service.
constexpr const ServiceInfo& info_of(NodeId server) {
  return is_redis(server) ? kServices.front() : *std::ranges::find(kServices, server, &ServiceInfo::server);
}

}  // namespace locklab
