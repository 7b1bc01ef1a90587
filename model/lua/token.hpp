// The text of a uuid(). It is short and names its maker, so that a reader of a run can follow it: A01-uuid.
#pragma once
#include <cstdint>
#include <string>

#include "model/ids.hpp"

namespace locklab {

inline constexpr int kTokenLetters = 26;

// The number of the `count`th token that a client makes.
constexpr std::int64_t token_number(ClientId maker, int count) {
  const auto initial = maker == kSetupClient ? kTokenLetters - 1 : static_cast<int>(index(maker));
  return std::int64_t{count} * kTokenLetters + initial;
}

std::string token_text(std::int64_t number);

}  // namespace locklab
