// What WAIT and MULTI need to know of each thread's connection to one node. It outlives the node's death,
// since the thread has yet to learn of that.
#pragma once
#include <bit>
#include <vector>

#include "model/support/client_order.hpp"

namespace locklab {

struct Connection {
  ThreadId owner;
  bool wrote = false;
  bool lost = false;              // it took a write and has since been replaced
  bool severed = false;           // it was lost inside WATCH or MULTI, and its owner has yet to learn of it
  std::uint8_t unreplicated = 0;  // a bit for each replica that lacks one of its writes

  void lose() { *this = {.owner = owner, .lost = wrote || lost, .severed = severed}; }
  [[nodiscard]] int acknowledgements(int replicas) const { return replicas - std::popcount(unreplicated); }
  [[nodiscard]] bool is_fresh() const { return *this == Connection{owner}; }

  static void layout(auto& self, auto& way) {
    way(self.owner, self.wrote, self.lost, self.severed, self.unreplicated);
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
