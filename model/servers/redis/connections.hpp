// Each thread's connection to one node. It outlives the node's death, since the thread has yet to learn of
// that.
#pragma once
#include <vector>

#include "model/support/client_order.hpp"

namespace locklab {

struct Connection {
  enum class Break : std::uint8_t { none, idle, watching, queuing };  // where it was when it broke

  ThreadId owner;
  Break broken = Break::none;
  bool to_new_master = false;  // of a split brain

  // Each has a bit for a replica that lacks something.
  std::uint8_t lack_own = 0;      // one of its own writes
  std::uint8_t lack_any = 0;      // any write from before its last command
  std::uint8_t lack_awaited = 0;  // what its blocked WAIT waits for
  std::uint8_t acknowledged = 0;  // what that WAIT answers if its time is up

  [[nodiscard]] bool is_fresh() const { return *this == Connection{owner}; }

  static void layout(auto& self, auto& way) {
    way(self.owner);
    way(self.broken, self.to_new_master, self.lack_own, self.lack_any, self.lack_awaited, self.acknowledged);
  }
  bool operator==(const Connection&) const = default;
};

// A fresh one is not stored.
struct Connections {
  std::vector<Connection> used;  // by owner

  [[nodiscard]] Connection of(ThreadId owner) const {
    const auto found = std::ranges::find(used, owner, &Connection::owner);
    return found == used.end() ? Connection{owner} : *found;
  }

  void set(const Connection& connection) {
    const auto place = std::ranges::lower_bound(used, connection.owner, {}, &Connection::owner);
    const bool stored = place != used.end() && place->owner == connection.owner;
    if (connection.is_fresh()) {
      if (stored) used.erase(place);
    } else if (stored) {
      *place = connection;
    } else {
      used.insert(place, connection);
    }
  }

  void change_all(const auto& change) {
    std::ranges::for_each(used, change);
    std::erase_if(used, [](const Connection& it) { return it.is_fresh(); });
  }

  static void layout(auto& self, auto& way) { way(self.used); }
  bool operator==(const Connections&) const = default;
};

}  // namespace locklab
