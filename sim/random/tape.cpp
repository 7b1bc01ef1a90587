#include "sim/random/tape.hpp"

#include <xxhash.h>

#include <array>

namespace locklab {

Tape tape_of(std::uint64_t seed, std::uint64_t run) {
  constexpr std::size_t kLength = 6;
  Tape tape(kLength);
  for (std::size_t place = 0; place < kLength; ++place) {
    const std::array<std::uint64_t, 3> key{seed, run, place};
    tape[place] = XXH3_64bits(key.data(), sizeof key);
  }
  return tape;
}

}  // namespace locklab
