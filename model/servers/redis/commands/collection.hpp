// A hash, a list, a set or a sorted set, as one command sees it.
//
// As in Redis, an absent key is an empty collection: the first member makes the key, and the last takes it
// away. A member belongs to the request that last wrote it.
#pragma once
#include <optional>
#include <span>
#include <string>

#include "model/servers/redis/commands/database.hpp"

namespace locklab::redis {

// The members from `first` up to, but without, `last`.
struct Stretch {
  std::size_t first = 0;
  std::size_t last = 0;
  [[nodiscard]] std::size_t size() const { return last - first; }
};

// What Redis's inclusive `start` and `stop`, which count from the end if negative, pick of `size` members.
Stretch stretch_of(std::int64_t start, std::int64_t stop, std::size_t size);

inline Reply count_reply(std::size_t count) { return Reply::integer(static_cast<std::int64_t>(count)); }

// The names of `members`, as a list.
Reply names_reply(std::span<const Member> members);

class Collection {
 public:
  // Throws a Refusal if the key has another type. `key` must outlive this.
  Collection(Database& database, const std::string& key, KeyType type);

  // It lasts until the next change.
  [[nodiscard]] std::span<const Member> members() const;
  [[nodiscard]] std::size_t size() const { return members().size(); }
  [[nodiscard]] std::optional<std::size_t> position(const std::string& name) const;
  // A field's value or a score, or nil.
  [[nodiscard]] Reply value_reply(const std::string& name) const;

  void insert(std::size_t at, std::string name, std::string value = {});
  // Gives the member at `from` a new value, and moves it so that it is at `to`.
  void rewrite(std::size_t from, std::size_t to, std::string value);
  void remove(Stretch stretch);
  // Removes the members of these names, and counts them.
  std::size_t remove(std::span<const std::string> names);
  // Removes a member that was there for anyone to take, and gives its name.
  std::string take(std::size_t at);

 private:
  void erase(Stretch stretch);

  Database& database_;
  const std::string& key_;
  KeyType type_;
};

}  // namespace locklab::redis
