// A keyspace as one command sees it.
//
// Handlers reach keys only through here, so lazy expiry and the record of what a command did are written
// once. Each question to the timeline may be a branch of the search, so none is asked without need.
#pragma once
#include <string>

#include "model/redis/commands.hpp"

namespace locklab::redis {

class Database {
 public:
  Database(Keyspace& keys, CommandContext& context) : entries_(keys.entries), context_(context) {}

  // The live key, or null. An expired one is removed. The pointer lasts until a key is added or removed.
  const Entry* find(const std::string& key);

  // Stores a new key in place of whatever was there, alive or not.
  void put(const std::string& key, std::string value, std::optional<Moment> expires = std::nullopt);

  // Each takes a key that find() gave.
  void change_value(const Entry& entry, std::string value);
  void change_expiry(const Entry& entry, Moment expires);
  void remove(const Entry& entry);

  [[nodiscard]] Timeline& time() const { return context_.time; }
  [[nodiscard]] Scripts& scripts() const { return context_.scripts; }

  // When this server's wall clock reads `reading`.
  [[nodiscard]] Moment when_clock_reads(WallInstant reading) const {
    return {0, reading - kWallStart - context_.clock.skew};
  }

 private:
  using Place = std::vector<Entry>::iterator;
  Place place_for(const std::string& key);
  Place place_of(const Entry& entry) { return entries_.begin() + (&entry - entries_.data()); }
  bool expired(const Entry& entry) { return entry.expires && time().passed(*entry.expires); }

  std::vector<Entry>& entries_;
  CommandContext& context_;
};

}  // namespace locklab::redis
