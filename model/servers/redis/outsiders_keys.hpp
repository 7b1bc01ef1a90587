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
};

}  // namespace locklab
