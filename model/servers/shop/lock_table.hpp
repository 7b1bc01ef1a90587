// Who has locked which row or name of the shop, and who waits, by InnoDB's rules (docs/world.md).
//
// A statement that has to wait is run again from its start, and keeps what it has been granted. A gap is
// locked for one key, and not for its neighbours.
#pragma once
#include "model/properties/observations.hpp"
#include "model/spec/vocabulary.hpp"

namespace locklab::shop {

// `orders` is the unique index on users, and `names` are those of GET_LOCK.
enum class Table : std::uint8_t { products, orders, locks, names };

struct Row {
  Table table{};
  std::string key;
  RequestId request = kNobody;  // in place of the key, for a user that no other request has

  static void layout(auto& self, auto& way) { way(self.table, self.key, self.request); }
  bool operator==(const Row&) const = default;
};

class LockTable {
 public:
  enum class Insertion : std::uint8_t { waits, duplicate, done };

  // Each gives false if the owner must wait. `present`: the row is committed, or is the owner's own.
  bool lock(TransactionId owner, const Row& row) { return take({owner, row, Mode::exclusive}); }
  // For an UPDATE or DELETE, whose condition the row `matches` or not.
  bool lock_to_change(TransactionId owner, const Row& row, bool present, bool matches, Isolation isolation);
  Insertion lock_to_insert(TransactionId owner, const Row& row, bool present);

  // These two keep the owner's names.
  void commit(TransactionId owner);
  void roll_back(TransactionId owner, Isolation isolation);
  void unlock(TransactionId owner, const Row& row);
  void stop_waiting(TransactionId owner);

  [[nodiscard]] bool is_waiting(TransactionId owner) const;
  // Those who wait for each other in a ring, from `owner` on; or none. As in InnoDB, each counts as waiting
  // only for the first in its way. Rows and names are watched apart, so a ring of both is not found.
  [[nodiscard]] std::vector<TransactionId> deadlock_of(TransactionId owner) const;

  static void layout(auto& self, auto& way) { way(self.held_, self.waiting_); }
  bool operator==(const LockTable&) const = default;

 private:
  enum class Mode : std::uint8_t {
    shared,
    exclusive,
    inserted,   // exclusive, on a row that a rollback removes
    gap,        // where the row would be; any number may have it
    intention,  // to insert, which waits for gaps and is never held
  };
  struct Claim {
    TransactionId owner;
    Row row;
    Mode mode{};

    [[nodiscard]] bool is_exclusive() const { return mode == Mode::exclusive || mode == Mode::inserted; }
    [[nodiscard]] bool is_on_record() const { return is_exclusive() || mode == Mode::shared; }
    [[nodiscard]] bool must_wait_for(const Claim& other) const;
    static void layout(auto& self, auto& way) { way(self.owner, self.row, self.mode); }
    bool operator==(const Claim&) const = default;
  };

  bool take(const Claim& claim, bool keep = true);
  void grant_waiting();
  [[nodiscard]] bool holds(const Claim& claim) const;
  [[nodiscard]] bool is_locked(const Row& row) const;
  [[nodiscard]] std::optional<TransactionId> first_blocker_of(const Claim& claim) const;

  std::vector<Claim> held_;     // in the order in which they were granted
  std::vector<Claim> waiting_;  // the earliest first, and one an owner
};

}  // namespace locklab::shop
