// Compares the model's shop with MariaDB, at each isolation. Usage: shop_benchmark [STATEMENTS [SEED]]
#include <fmt/core.h>

#include <span>

#include "tests/real/shop/comparison.hpp"

int main(int argc, char** argv) try {
  using namespace locklab;
  const std::span arguments(argv, argc);
  const std::int64_t statements = argc > 1 ? std::stoll(arguments[1]) : 100'000;
  const std::uint64_t seed = argc > 2 ? std::stoull(arguments[2]) : 1;
  const auto server = real::open_database(real::DatabaseKind::mariadb, Millis{10'000});
  bool differs = false;
  for (const Isolation isolation : kIsolations) {
    const real::ShopComparison result = compare_shops(*server, isolation, statements, seed);
    fmt::print("{}, {}: {} statements, {} waits, {} deadlocks, {} duplicate orders, {} old snapshots\n{}\n",
               server->name(), name(isolation), result.statements, result.waits, result.deadlocks,
               result.duplicates, result.snapshot_reads,
               result.difference.empty() ? "no difference" : result.difference);
    differs = differs || !result.difference.empty();
  }
  return differs ? 1 : 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "shop_benchmark: {}\n", error.what());
  return 2;
}
