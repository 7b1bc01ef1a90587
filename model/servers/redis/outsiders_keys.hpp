// What a node may hold for the clients that a view leaves out (docs/checking.md).
#pragma once
#include <map>

#include "model/servers/call.hpp"
#include "model/servers/redis/keyspace.hpp"

namespace locklab {

// Each is all that a node had just after some client's write. Its tokens are numbered, nobody is its writer,
// and of a TTL it says only that there is one.
struct OutsidersKeys {
  std::map<Words, Keyspace> by_outline;
  bool change_ttls = false;  // a client has changed the TTL of another's key, as a careless watchdog may

  // Gives whether anything was new.
  bool add(const OutsidersKeys& more) {
    const std::pair before(by_outline.size(), change_ttls);
    by_outline.insert(more.by_outline.begin(), more.by_outline.end());
    change_ttls = change_ttls || more.change_ttls;
    return before != std::pair(by_outline.size(), change_ttls);
  }
};

}  // namespace locklab
