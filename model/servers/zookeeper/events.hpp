// What happens in ZooKeeper.
#pragma once
#include "model/servers/services.hpp"
#include "model/trace/event_kind.hpp"

namespace locklab::event {

struct ZnodeChanged {
  std::string path;
  std::optional<std::string> data;  // none: the znode is gone
  std::optional<ClientId> owner;    // of an ephemeral one

  static constexpr Kind kKind{"znode-changed", Role::change};
  void write(auto& out) const { out.with("path", path).with("data", data).with("owner", owner); }
  [[nodiscard]] Stored stored() const { return {kZooKeeper, path, data, owner, owner.has_value()}; }
};

struct SessionExpired {
  ClientId client{};

  static constexpr Kind kKind{"session-expired", Role::step};
  void write(auto& out) const { out.with("client", client); }
};

struct ConnectionDropped {
  ClientId client{};

  static constexpr Kind kKind{"connection-dropped", Role::step};
  void write(auto& out) const { out.with("client", client); }
};

// The client's call that is answered next fails for want of that connection.
struct ConnectionMissed {
  ClientId client{};

  static constexpr Kind kKind{"connection-missed"};
  void write(auto& out) const { out.with("client", client); }
};

struct ContainerRemoved {
  std::string path;

  static constexpr Kind kKind{"container-removed", Role::step};
  void write(auto& out) const { out.with("path", path); }
};

using OfZooKeeper =
    std::tuple<ZnodeChanged, SessionExpired, ConnectionDropped, ConnectionMissed, ContainerRemoved>;

}  // namespace locklab::event
