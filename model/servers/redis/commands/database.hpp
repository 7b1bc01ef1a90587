// A keyspace as one command sees it.
//
// Handlers reach keys and the clock only through here, so lazy expiry and the record of what a command did
// are written once. Each question to the timeline may be a branch of the search, so none is asked without
// need.
#pragma once
#include <string>
#include <string_view>
#include <utility>

#include "model/servers/redis/commands/commands.hpp"

namespace locklab::redis {

class Database {
 public:
  Database(Keyspace& keys, CommandContext& context) : entries_(keys.entries), context_(context) {}

  // The live key, or null. An expired one is removed. The pointer lasts until a key is added or removed.
  const Entry* find(const std::string& key);
  // The same, but throws a Refusal if the key has another type.
  const Entry* find(const std::string& key, KeyType type);
  // Leaves an expired key where it is, as WATCH does.
  bool is_alive(const std::string& key);

  // Stores a new string in place of whatever was there, alive or not.
  void put(const std::string& key, std::string_view value, std::optional<Moment> expires = std::nullopt);
  // The same for a sorted set. A member that the key had already keeps its writer.
  void put_sorted_set(const std::string& key, std::vector<Member> members);

  // Each takes a key that find() gave. The first makes it a string, and keeps its TTL.
  void change_value(const Entry& entry, std::string_view value);
  void change_expiry(const Entry& entry, std::optional<Moment> expires);
  void remove(const Entry& entry);

  // When this server's clock will have moved on by `span`, and when it reads `reading`.
  [[nodiscard]] Moment after(Millis span) const {
    return time().now() + real_time_for(span, context_.clock.drift);
  }
  [[nodiscard]] Moment when_clock_reads(WallInstant reading) const {
    return {0, real_time_for(reading - kWallStart - context_.clock.skew, context_.clock.drift)};
  }
  // The same, for numbers of milliseconds that are open.
  [[nodiscard]] Moment after(const Number& span) const;
  [[nodiscard]] Moment when_clock_reads(const Number& reading) const;
  [[nodiscard]] Number clock_reading() const;
  // How many of `unit` the clock has to go until a moment that has not passed, rounded half up.
  [[nodiscard]] Reply time_left(Moment until, Millis unit) const;

  // The command has nothing to give. Inside a transaction or a script it does not wait.
  void block_for(const Number& millis);
  void begin_atomic_part() { atomic_ = true; }

  // ---- Words that a search may keep open: open_words.cpp ----

  // None for a plain word.
  [[nodiscard]] std::optional<Number> open_number(std::string_view word) const;
  // The word, or the digits of the open number that it is.
  [[nodiscard]] std::string exact(const std::string& word) const;
  // These three throw a Refusal. The last gives milliseconds.
  [[nodiscard]] std::int64_t integer(const std::string& word) const;
  [[nodiscard]] Number score(const std::string& word) const;
  [[nodiscard]] Number blocking_limit(const std::string& word) const;
  [[nodiscard]] std::string word_of(const Number& number) const;
  [[nodiscard]] Number calculate(Operation operation, const Number& left, const Number& right = {}) const;
  [[nodiscard]] bool is_below(const Number& left, const Number& right, bool or_equal) const;
  // Of two texts, by their bytes.
  bool comes_before(const std::string& first, const std::string& second);
  // The command's result depends on what `text` equals.
  void note_comparison(std::string_view text) const {
    if (context_.open != nullptr) require_no_seal(text);
  }
  [[nodiscard]] bool are_equal(std::string_view first, std::string_view second) const;
  // The command's result depends on how `text` is spelt, and not only on what it equals.
  void note_spelling(std::string_view text);

  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }  // alive or not

  [[nodiscard]] Timeline& time() const { return context_.time; }
  [[nodiscard]] CommandContext& context() const { return context_; }

 private:
  friend class Collection;
  using Place = std::vector<Entry>::iterator;

  std::pair<Place, bool> place_for(const std::string& key);  // and whether the key is there
  Place place_of(const Entry& entry) { return entries_.begin() + (&entry - entries_.data()); }
  Entry* stored(const std::string& key);  // alive or not
  Entry& stored_or_new(const std::string& key);
  bool expired(const Entry& entry) { return entry.expires && time().passed(*entry.expires); }
  [[nodiscard]] bool has_foreign_writer(const Entry& entry) const;
  void erase(const Entry& entry);
  void note_write(const std::string& key);
  void note_deleted(RequestId writer);

  std::vector<Entry>& entries_;
  CommandContext& context_;
  bool atomic_ = false;
};

}  // namespace locklab::redis
