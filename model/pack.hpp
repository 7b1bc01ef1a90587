// A State as bytes, with its moments listed apart so that a driver can treat time in its own way.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/state.hpp"

namespace locklab {

struct Packed {
  std::string bytes;
  std::vector<Moment> moments;
  bool operator==(const Packed&) const = default;
};

// Two states pack alike exactly if they are equal.
void pack(const State& state, Packed& packed);

// Reuses the memory of `state`.
void unpack(std::string_view bytes, std::span<const Moment> moments, State& state);

}  // namespace locklab
