// One of several parts of a search, which need nothing from each other. Work is numbered, and dealt in turn.
#pragma once
#include <cstdint>

namespace locklab {

inline constexpr std::uint64_t kMostShards = 100'000;

struct Shard {
  std::uint64_t index = 0;  // from 0; people count from 1
  std::uint64_t count = 1;

  // How many of `total` pieces of work are this shard's.
  [[nodiscard]] std::uint64_t share(std::uint64_t total) const { return (total + count - 1 - index) / count; }
  // The number, in the whole, of this shard's `nth` piece.
  [[nodiscard]] std::uint64_t piece(std::uint64_t nth) const { return index + nth * count; }
};

}  // namespace locklab
