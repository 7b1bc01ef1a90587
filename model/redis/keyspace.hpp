// The keys of one Redis server.
//
// As in Redis with active expiry off, a key that has expired stays here until a command touches it.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/ids.hpp"
#include "model/timeline.hpp"

namespace locklab {

struct Entry {
  std::string key;
  std::string value;
  std::optional<Moment> expires;  // the last moment at which it is alive
  RequestId writer = kNobody;     // who wrote the value; a change of the TTL alone keeps it
  bool awaited = false;           // a waiter found it alive; see CommandContext::waiting
  bool operator==(const Entry&) const = default;
};

struct Keyspace {
  std::vector<Entry> entries;  // sorted by key
  bool operator==(const Keyspace&) const = default;
};

}  // namespace locklab
