#include "model/lua/arena.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <span>

namespace locklab {
namespace {

TEST(Arena, ComesBackToAnySnapshot) {
  std::mt19937 bits(1);
  Arena arena(1 << 20);
  using Blocks = std::vector<std::span<char>>;
  Blocks blocks;
  const auto work = [&](int steps) {
    for (int step = 0; step < steps; ++step) {
      const std::size_t size = 1 + bits() % 300;
      std::ranges::fill(
          blocks.emplace_back(static_cast<char*>(Arena::allocate(&arena, nullptr, 0, size)), size),
          static_cast<char>(bits()));
      const std::span<char> old = blocks[bits() % blocks.size()];
      old[bits() % old.size()] = static_cast<char>(bits());
    }
  };
  const auto contents = [&] {
    std::string all;
    for (const std::span<char> block : blocks) all.append(block.begin(), block.end());
    return all;
  };
  struct Point {
    Arena::Snapshot snapshot;
    Blocks blocks;
    std::string contents;
  };

  work(50);
  arena.save();
  std::vector<Point> points{{arena.snapshot(), blocks, contents()}};
  for (int count = 0; count < 200; ++count) {
    const Point& point = points[bits() % points.size()];
    arena.restore(point.snapshot);
    blocks = point.blocks;
    ASSERT_EQ(contents(), point.contents) << count;
    work(5);
    points.push_back({arena.snapshot(), blocks, contents()});
  }
}

}  // namespace
}  // namespace locklab
