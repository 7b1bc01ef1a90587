// The keys of one real node, and who wrote each, found by looking after every command.
#pragma once
#include <map>
#include <set>

#include "model/servers/redis/keyspace.hpp"
#include "real/redis/server.hpp"

namespace locklab::probe {

bool is_live(const Entry& entry, Instant now);

class KeyWatch {
 public:
  struct Change {
    bool any = false;
    bool of_lock = false;
    std::vector<RequestId> deleted;  // the writers of the lock's live keys that are gone
  };

  // Only the lock's keys have writers.
  explicit KeyWatch(std::optional<Words> lock_keys) : lock_keys_(std::move(lock_keys)) {}

  void include_database(const std::string& number) { databases_.insert(number); }
  // It also removes the keys that have expired, as the server would by itself.
  // What a `writer` that has released leaves is a signal to others, and no lock.
  // With no `writer`, a fault has changed the keys, and a value is whose it was before.
  Change look(real::Server& server, Instant now, std::optional<RequestId> writer);

  [[nodiscard]] const Keyspace& keys() const { return keys_; }
  // With no `lane`, of any of the client's.
  [[nodiscard]] bool has_key_of(ClientId client, std::optional<std::uint32_t> lane, Instant now) const;

 private:
  // A string's value or a collection's member, under its key.
  using Part = std::pair<std::string, std::string>;
  static std::map<Part, RequestId> parts_of(const Keyspace& keys, Instant now);

  [[nodiscard]] std::vector<Entry> lock_in(const Keyspace& keys) const;

  std::optional<Words> lock_keys_;
  std::set<std::string> databases_{"0"};
  Keyspace keys_;
  std::map<Part, RequestId> last_writers_;
};

}  // namespace locklab::probe
