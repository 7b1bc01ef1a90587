#include "tests/support/invented.hpp"

#include <fmt/core.h>

#include "tests/support/invented/bounds.hpp"
#include "tests/support/invented/calculations.hpp"
#include "tests/support/invented/mutants.hpp"
#include "tests/support/invented/parts.hpp"

namespace locklab::testing {

Invention invent(std::uint64_t seed, int variant) {
  constexpr unsigned kVariantShift = 40;
  Dice dice(seed + (static_cast<std::uint64_t>(variant) << kVariantShift));
  Invention made = dice.one_in(4) ? mutant(dice) : dice.one_in(6) ? calculation(dice) : assembled(dice);
  add_bounds(made, dice);
  return made;
}

std::string flags_text(const Settings& flags) {
  std::string text;
  for (const auto& [flag, value] : flags) text += fmt::format(" --{}={}", flag, value);
  return text;
}

}  // namespace locklab::testing
