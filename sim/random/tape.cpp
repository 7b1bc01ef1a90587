#include "sim/random/tape.hpp"

#include <rapidcheck.h>

namespace locklab {

Tape tape_of(std::uint64_t seed, std::uint64_t run) {
  constexpr std::size_t kLength = 6;
  thread_local const auto generator = rc::gen::container<Tape>(kLength, rc::gen::arbitrary<std::uint64_t>());
  return generator(rc::Random(rc::Random::Key{seed, run, 0, 0}), rc::kNominalSize).value();
}

}  // namespace locklab
