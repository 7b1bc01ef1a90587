// Who is who in a run. All count from 0; people see clients as A, B, C and nodes as 1, 2, 3.
#pragma once
#include <compare>
#include <cstddef>
#include <cstdint>

namespace locklab {

enum class ClientId : std::uint8_t {};
// A Redis node or, from kMaxNodes on, one of the other servers (model/servers/services.hpp).
enum class NodeId : std::uint8_t {};

inline constexpr int kMaxNodes = 9;

constexpr std::size_t index(ClientId client) { return static_cast<std::size_t>(client); }
constexpr std::size_t index(NodeId node) { return static_cast<std::size_t>(node); }
// In the events of a split brain, the master that has been replaced has an id of its own.
inline constexpr std::size_t kOldMasters = 32;
constexpr NodeId old_master_of(NodeId node) { return static_cast<NodeId>(index(node) + kOldMasters); }
constexpr bool is_old_master(NodeId server) { return index(server) >= kOldMasters; }
constexpr NodeId node_of(NodeId server) { return static_cast<NodeId>(index(server) % kOldMasters); }
constexpr bool is_redis(NodeId server) { return index(node_of(server)) < kMaxNodes; }
constexpr char letter(ClientId client) { return static_cast<char>('A' + index(client)); }

// The first `threads` slots of a client serve requests. Spawned threads take later slots, and reuse them.
struct ThreadId {
  ClientId client{};
  std::uint8_t slot = 0;

  static void layout(auto& self, auto& way) { way(self.client, self.slot); }
  auto operator<=>(const ThreadId&) const = default;
};

// A request, numbered within its client. Threads that it spawns act in its name.
struct RequestId {
  ClientId client{};
  std::uint32_t serial = 0;
  bool released = false;  // as a writer: it has since begun to release, so what it wrote is nobody's

  [[nodiscard]] constexpr bool is(RequestId other) const {
    return client == other.client && serial == other.serial;
  }

  static void layout(auto& self, auto& way) { way(self.client, self.released, self.serial); }
  auto operator<=>(const RequestId&) const = default;
};

// The process that runs setup().
inline constexpr ClientId kSetupClient{254};
// Stands for a writer that has ended, once it no longer matters which.
inline constexpr RequestId kNobody{ClientId{255}, 0};

}  // namespace locklab
