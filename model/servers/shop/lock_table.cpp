#include "model/servers/shop/lock_table.hpp"

#include <utility>

namespace locklab::shop {

bool LockTable::Claim::must_wait_for(const Claim& other) const {
  if (owner == other.owner || row != other.row) return false;
  if (mode == Mode::intention) return other.mode == Mode::gap;
  return is_on_record() && other.is_on_record() && (is_exclusive() || other.is_exclusive());
}

// Read committed locks no gap, and lets go of a row that does not match unless it had to wait for it.
bool LockTable::lock_to_change(TransactionId owner, const Row& row, bool present, bool matches,
                               Isolation isolation) {
  const bool repeatable = isolation == Isolation::repeatable_read;
  if (!present && !is_locked(row)) return take({owner, row, Mode::gap}, repeatable);
  return take({owner, row, Mode::exclusive}, matches || repeatable);
}

// The search for a duplicate shares the row, and goes on doing so if it finds one.
LockTable::Insertion LockTable::lock_to_insert(TransactionId owner, const Row& row, bool present) {
  const bool has_record = present || is_locked(row);
  if (has_record && !take({owner, row, Mode::shared})) return Insertion::waits;
  if (present) return Insertion::duplicate;
  const bool granted = take({owner, row, Mode::intention}, false) &&
                       take({owner, row, has_record ? Mode::exclusive : Mode::inserted});
  return granted ? Insertion::done : Insertion::waits;
}

void LockTable::commit(TransactionId owner) {
  std::erase_if(held_, [&](const Claim& it) { return it.owner == owner && it.row.table != Table::names; });
  stop_waiting(owner);
}

// Whoever waited for a row that is now removed gets the gap that it leaves.
void LockTable::roll_back(TransactionId owner, Isolation isolation) {
  for (const Claim& waiter : std::vector(waiting_)) {
    if (!waiter.is_on_record() || std::ranges::count(held_, Claim{owner, waiter.row, Mode::inserted}) == 0)
      continue;
    std::erase(waiting_, waiter);
    take({waiter.owner, waiter.row, Mode::gap},
         waiter.mode == Mode::shared || isolation == Isolation::repeatable_read);
  }
  commit(owner);
}

void LockTable::unlock(TransactionId owner, const Row& row) {
  std::erase(held_, Claim{owner, row, Mode::exclusive});
  grant_waiting();
}

void LockTable::stop_waiting(TransactionId owner) {
  std::erase_if(waiting_, [&](const Claim& it) { return it.owner == owner; });
  grant_waiting();
}

bool LockTable::is_waiting(TransactionId owner) const {
  return std::ranges::count(waiting_, owner, &Claim::owner) > 0;
}

std::vector<TransactionId> LockTable::deadlock_of(TransactionId owner) const {
  std::vector<TransactionId> ring;
  std::optional<bool> of_names;
  std::optional<TransactionId> next = owner;
  while (next && std::ranges::count(ring, *next) == 0) {
    const auto claim = std::ranges::find(waiting_, *next, &Claim::owner);
    if (claim == waiting_.end()) return {};
    const bool is_name = claim->row.table == Table::names;
    if (std::exchange(of_names, is_name) == !is_name) return {};
    ring.push_back(*next);
    next = first_blocker_of(*claim);
  }
  return next == owner ? ring : std::vector<TransactionId>{};
}

bool LockTable::take(const Claim& claim, bool keep) {
  if (holds(claim)) return true;
  if (is_waiting(claim.owner)) return false;
  const bool is_free = !first_blocker_of(claim);
  if (!is_free || keep) (is_free ? held_ : waiting_).push_back(claim);
  return is_free;
}

void LockTable::grant_waiting() {
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    if (!first_blocker_of(*next)) {
      if (next->mode != Mode::intention) held_.push_back(*next);
      next = waiting_.erase(next);
    } else {
      ++next;
    }
  }
}

bool LockTable::holds(const Claim& claim) const {
  return std::ranges::any_of(held_, [&](const Claim& it) {
    return it.owner == claim.owner && it.row == claim.row &&
           (it.mode == claim.mode || (it.is_exclusive() && claim.is_on_record()));
  });
}

// A deleted row stays in its index for as long as that.
bool LockTable::is_locked(const Row& row) const {
  return std::ranges::any_of(held_, [&](const Claim& it) { return it.row == row && it.is_on_record(); });
}

// Nobody goes ahead of those who wait, not even one who shares the row already.
std::optional<TransactionId> LockTable::first_blocker_of(const Claim& claim) const {
  for (const Claim& other : held_) {
    if (claim.must_wait_for(other)) return other.owner;
  }
  for (const Claim& other : waiting_) {
    if (other.owner == claim.owner) break;
    if (claim.must_wait_for(other)) return other.owner;
  }
  return std::nullopt;
}

}  // namespace locklab::shop
