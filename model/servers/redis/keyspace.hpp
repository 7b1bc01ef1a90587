// The keys of one Redis server.
//
// As in Redis with active expiry off, a key that has expired stays here until a command touches it.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/support/ids.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

enum class KeyType : std::uint8_t { string, hash, list, set, zset };

// A hash's field, or an element of a list, a set or a sorted set.
struct Member {
  std::string name;
  std::string value;  // a field's value, or a score as Redis spells it
  RequestId writer = kNobody;

  static void layout(auto& self, auto& way) { way(self.name, self.value, self.writer); }
  bool operator==(const Member&) const = default;
};

struct Entry {
  std::string key;
  std::string value;              // of a string
  std::optional<Moment> expires;  // the last moment at which it is alive
  RequestId writer = kNobody;     // who wrote the value; a change of the TTL alone keeps it
  bool awaited = false;           // a waiter found it alive; see CommandContext::waiting
  KeyType type = KeyType::string;
  std::vector<Member> members;  // in the order in which a small Redis collection gives them
  bool is_lock = false;         // an acquire() made it
  RequestId toucher = kNobody;  // who last changed it or its TTL, if an invariant asks

  static void layout(auto& self, auto& way) {
    way(self.key, self.value, self.writer);
    way.moment(self.expires, Timing::compared);
    way(self.awaited, self.type, self.is_lock);
    way(self.toucher);
    way(self.members);
  }
  bool operator==(const Entry&) const = default;
};

struct Keyspace {
  std::vector<Entry> entries;  // sorted by key

  // Renaming the symbols in keys can change their order.
  static void layout(auto& self, auto& way) { way.sorted(self.entries, &Entry::key); }
  bool operator==(const Keyspace&) const = default;
};

}  // namespace locklab
