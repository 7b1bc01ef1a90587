// The states that a search has reached. They are compared by their bytes: a hash only says where to look.
//
// A state is three numbers, for its clients, its servers and its zone, since each part recurs in many. Any
// number of threads may read while none writes.
#pragma once
#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include "sim/check/expander.hpp"

namespace locklab::checking {

using StateId = std::uint32_t;
inline constexpr std::uint32_t kNone = UINT32_MAX;

// Open addressing over numbers whose keys are kept elsewhere.
class Slots {
 public:
  // The slot whose number `matches`, or else the empty one where it belongs.
  template <class Matches>
  [[nodiscard]] std::size_t find(std::uint64_t hash, const Matches& matches) const {
    std::size_t slot = hash & (slots_.size() - 1);
    while (slots_[slot] != kNone && !matches(slots_[slot])) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  template <class HashOf>
  void set(std::size_t slot, std::uint32_t number, const HashOf& hash_of) {
    used_ += slots_[slot] == kNone ? 1 : 0;
    slots_[slot] = number;
    if (4 * used_ < 3 * slots_.size()) return;
    for (const std::uint32_t old :
         std::exchange(slots_, std::vector<std::uint32_t>(2 * slots_.size(), kNone))) {
      if (old != kNone) slots_[find(hash_of(old), [](std::uint32_t) { return false; })] = old;
    }
  }

  std::uint32_t operator[](std::size_t slot) const { return slots_[slot]; }
  [[nodiscard]] std::size_t bytes() const { return slots_.size() * sizeof(std::uint32_t); }

 private:
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(64, kNone);
  std::size_t used_ = 0;
};

// Numbers byte strings, and keeps each once, aligned for a Bound.
class Parts {
 public:
  [[nodiscard]] std::uint32_t find(std::string_view part) const;
  std::uint32_t add(std::string_view part);
  std::string_view operator[](std::uint32_t number) const;
  [[nodiscard]] std::size_t bytes() const { return words_ * sizeof(Bound) + slots_.bytes(); }

 private:
  // A part's number is the place of this in the blocks. Its bytes follow.
  struct Header {
    std::uint32_t size;
    std::uint32_t hash;
  };

  [[nodiscard]] const Bound* word(std::uint32_t number) const;
  [[nodiscard]] Header header(std::uint32_t number) const;
  [[nodiscard]] std::size_t slot_of(std::string_view part, std::uint32_t hash) const;

  std::vector<std::unique_ptr<Bound[]>> blocks_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page
  std::size_t words_ = 0;
  Slots slots_;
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
    equal,     // only an equal zone covers it
    included,  // any zone that includes its own covers it
    replace,   // and it supersedes those that it includes
    hull,      // and all are joined in one zone, which may allow more than they did
  };

  // A deferred state belongs to the next level of the search. It neither covers nor supersedes a state
  // that is due in this level, since that would make counterexamples longer.
  [[nodiscard]] StateId cover(Key key, std::string_view zone, bool deferred, Match match) const;

  // Gives kNone if a state that has yet to be expanded took the zone in.
  StateId add(Key key, std::string_view zone, StateId parent, bool deferred, Match match);

  enum class Status : std::uint8_t { deferred, due, expanded, superseded };
  [[nodiscard]] Status status(StateId id) const { return statuses_[id]; }
  void set_status(StateId id, Status status) { statuses_[id] = status; }

  StateBytes operator[](StateId id) const;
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

  [[nodiscard]] std::size_t slot_of(Key key) const;
  std::string_view hull(std::string_view zone, StateId other);

  Parts clients_;
  Parts servers_;
  Parts zones_;
  std::deque<Record> records_;
  std::vector<Status> statuses_;
  Slots slots_;

  // The hull being made.
  Zone hull_;
  std::vector<std::uint8_t> hull_instants_;
  std::vector<Bound> hull_words_;
};

}  // namespace locklab::checking
