// Makes Redis commands from dice: mostly sound ones on a few keys, with edge values and some damage.
#pragma once
#include <array>
#include <cstdint>

#include "model/servers/call.hpp"
#include "model/support/time.hpp"

namespace locklab::real {

// The random numbers of one step. Once they are used up, every roll is 0.
class Dice {
 public:
  using Bits = std::array<std::uint64_t, 12>;

  explicit Dice(const Bits& bits) : bits_(bits) {}
  std::size_t roll(std::size_t sides);

 private:
  Bits bits_;
  std::size_t rolled_ = 0;
};

enum class Scope : std::uint8_t {
  redis7,  // all the commands of Redis 7
  newer,   // those that it lacks, and enough others to give them something to work on
};

// Commands of the same `theme` are mostly of one family, so that they meet each other's keys.
Words make_command(Dice& dice, Scope scope, std::size_t theme, WallInstant now);

Words watch_all_keys();

}  // namespace locklab::real
