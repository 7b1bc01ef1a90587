// What the search for loops must know of a step between two stored states. A set of a state's moments is a
// mask of their places in the packed state; those past the first 64 are in no set, which can only leave more
// loops.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace locklab::checking {

struct EdgeLabel {
  static constexpr std::size_t kMostMoments = 64;

  struct Draw {
    std::string point;  // the same for those steps from one state that have gone alike up to this draw
    std::int64_t outcome = 0;
    std::int64_t outcomes = 0;
  };

  bool waits = false;                // see World::keeps_waiting
  std::uint32_t counts_started = 0;  // see Guesses
  std::uint32_t counts_advanced = 0;
  std::uint64_t bounding = 0;          // the moments that the step cannot be much later than
  std::vector<std::uint64_t> kept_as;  // by moment: those of the next state that are the very same
  std::vector<Draw> draws;

  void pack(std::string& bytes) const;
  static EdgeLabel unpack(std::string_view bytes);
};

}  // namespace locklab::checking
