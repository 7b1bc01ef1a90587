// Sends seeded, random, interleaved transactions to the model's shop and to a real one.
//
// After each statement, the answers, who waits, and the committed rows must be those of some outcome that the
// model has. It has several where it draws a deadlock's victim, or where several waiters wake at once.
//
// It keeps clear of what the model leaves out: a committed row stands between any two keys that it uses, and
// it sends no DELETE for a key whose deleted row may await the purge. It closes a connection that has lost a
// deadlock of named locks, since MariaDB would spare it in the next.
#pragma once
#include "real/shop/database.hpp"

namespace locklab::real {

struct ShopComparison {
  std::int64_t statements = 0;
  std::int64_t waits = 0;
  std::int64_t deadlocks = 0;
  std::int64_t duplicates = 0;
  std::int64_t snapshot_reads = 0;  // that saw an old value
  std::string difference;           // the first, with the statements that led to it
};

ShopComparison compare_shops(Database& real, Isolation isolation, std::int64_t statements,
                             std::uint64_t seed);

}  // namespace locklab::real
