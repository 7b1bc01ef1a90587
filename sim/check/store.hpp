// The states that a search has reached. They are compared by their bytes: a hash only says where to look.
//
// A state is three numbers, for its clients, its servers and its zone, since each part recurs in many. Any
// number of threads may read while none writes.
#pragma once
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/check/expander.hpp"

namespace locklab::checking {

using StateId = std::uint32_t;
inline constexpr std::uint32_t kNone = UINT32_MAX;

// A set of numbers that is searched by their keys, which `Owner` keeps: a slot takes five bytes.
template <class Owner, class Key>
class Index {
 public:
  explicit Index(const Owner& owner) : slots_(0, ByKey{&owner}, ByKey{&owner}) {}
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;

  [[nodiscard]] std::uint32_t find(const Key& key) const {
    const auto slot = slots_.find(key);
    return slot == slots_.end() ? kNone : slot->number;
  }
  // Takes the place of any number that has the same key.
  void set(std::uint32_t number) { slots_.insert(Slot{number}).first->number = number; }
  [[nodiscard]] std::size_t bytes() const { return slots_.bucket_count() * (sizeof(Slot) + 1); }

 private:
  struct Slot {
    mutable std::uint32_t number;
  };
  struct ByKey {
    using is_transparent = void;
    using is_avalanching = void;
    const Owner* owner;

    std::size_t operator()(const Key& key) const { return Owner::hash(key); }
    std::size_t operator()(Slot slot) const { return Owner::hash(owner->key_of(slot.number)); }
    bool operator()(const Key& key, Slot slot) const { return key == owner->key_of(slot.number); }
    bool operator()(Slot first, Slot second) const { return (*this)(owner->key_of(first.number), second); }
  };

  boost::unordered_flat_set<Slot, ByKey, ByKey> slots_;
};

// Numbers byte strings, and keeps each once, aligned for a Bound.
class Parts {
 public:
  [[nodiscard]] std::uint32_t find(std::string_view part) const { return index_.find(part); }
  std::uint32_t add(std::string_view part);
  std::string_view operator[](std::uint32_t number) const { return key_of(number); }
  [[nodiscard]] std::size_t bytes() const { return words_ * sizeof(Bound) + index_.bytes(); }

 private:
  friend Index<Parts, std::string_view>;
  static std::size_t hash(std::string_view part);
  [[nodiscard]] std::string_view key_of(std::uint32_t number) const;

  // A part's number is the place of its size in these. Its bytes follow.
  std::vector<std::unique_ptr<Bound[]>> blocks_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page
  std::size_t words_ = 0;
  Index<Parts, std::string_view> index_{*this};
};

class Store {
 public:
  struct Key {
    std::uint32_t clients = kNone;
    std::uint32_t servers = kNone;
    bool operator==(const Key&) const = default;
  };

  [[nodiscard]] Key find(const StateBytes& state) const;
  // Fills in what find() did not know.
  Key complete(Key key, const StateBytes& state);

  // How a new state is matched with the stored ones that differ from it in their zones alone.
  enum class Match : std::uint8_t {
    equal,    // only an equal zone covers it
    replace,  // any zone that includes its own covers it, and it supersedes those that it includes
    hull,     // and all are joined in one zone, which may allow more than they did
    widen,    // and a bound of that zone which keeps growing is dropped
  };

  // A deferred state belongs to the next level of the search. It neither covers nor supersedes a state
  // that is due in this level, since that would make counterexamples longer.
  [[nodiscard]] StateId cover(Key key, std::string_view zone, bool deferred, Match match) const;

  // The state itself, or one that has superseded it.
  [[nodiscard]] StateId heir(StateId id) const;

  // Gives an earlier state if that has yet to be expanded, and took the zone in.
  StateId add(Key key, std::string_view zone, StateId parent, bool deferred, Match match);

  enum class Status : std::uint8_t { deferred, due, expanded, superseded };
  [[nodiscard]] Status status(StateId id) const { return statuses_[id]; }
  void set_status(StateId id, Status status) { statuses_[id] = status; }

  StateBytes operator[](StateId id) const;
  [[nodiscard]] std::uint32_t zone_number(StateId id) const { return records_[id].zone; }
  [[nodiscard]] StateId parent(StateId id) const { return records_[id].parent; }
  [[nodiscard]] StateId size() const { return static_cast<StateId>(records_.size()); }
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Record {
    Key key;
    std::uint32_t zone = 0;
    StateId parent = kNone;
    StateId next = kNone;  // with the same key
  };

  friend Index<Store, Key>;
  static std::size_t hash(Key key);
  [[nodiscard]] Key key_of(StateId id) const { return records_[id].key; }
  std::string_view hull(std::string_view zone, StateId other, bool widened);

  Parts clients_;
  Parts servers_;
  Parts zones_;
  std::deque<Record> records_;
  std::vector<Status> statuses_;
  Index<Store, Key> latest_{*this};

  std::unordered_map<StateId, int> growths_;  // how often a zone to be widened has grown

  // The hull being made.
  Zone hull_;
  std::vector<std::uint8_t> hull_instants_;
  std::vector<Bound> hull_words_;
};

}  // namespace locklab::checking
