// What one call of a client did to a node, said so that any other client can do the same.
#pragma once
#include "model/servers/call.hpp"

namespace locklab {

// Its tokens are numbered in the order in which they come.
struct StrangersWrite {
  NodeId node{};
  Words keys;  // all that was there: each live key, with its type, whether it has a TTL, and its contents
  std::vector<bool> own;  // for each value or member of those: the client had written it
  std::vector<Words> commands;
  int line = 0;

  auto operator<=>(const StrangersWrite&) const = default;
};

}  // namespace locklab
