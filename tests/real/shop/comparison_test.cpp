#include "tests/real/shop/comparison.hpp"

#include <gtest/gtest.h>

namespace locklab::real {
namespace {

void expect_no_difference(DatabaseKind kind) {
  const std::unique_ptr<Database> real = open_database(kind, Millis{10'000});
  for (const Isolation isolation : kIsolations) {
    const ShopComparison result = compare_shops(*real, isolation, 3'000, 1);
    EXPECT_EQ(result.difference, "") << name(isolation);
    EXPECT_GT(result.waits, 0);
    EXPECT_GT(result.deadlocks, 0);
    EXPECT_GT(result.duplicates, 0);
    EXPECT_EQ(result.snapshot_reads > 0, isolation == Isolation::repeatable_read);
  }
}

TEST(ShopComparison, MariaDbDoesWhatTheModelDoes) { expect_no_difference(DatabaseKind::mariadb); }

TEST(ShopComparison, SqliteDoesWhatTheModelDoes) { expect_no_difference(DatabaseKind::sqlite); }

}  // namespace
}  // namespace locklab::real
