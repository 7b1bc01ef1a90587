// One thing that the rules of the world want to know: a part of the state, or something about time.
#pragma once
#include <array>
#include <compare>
#include <cstdint>

#include "model/world/parts.hpp"

namespace locklab {

struct Query {
  enum class Kind : std::uint8_t {
    unknown,  // no run has come this way
    outcome,
    read,  // `subject` is the part

    // `subject` is the trait, and values[0] the parts.
    any_has,
    which_have,

    // As in Timeline. A moment is an anchor and a value, and any other argument a value.
    in_order,
    between,
    surely_passed,
    draw,
    pick,
    somewhere,
    later_by,
    longest,
    anywhere,
    guess,
    look_ahead,  // now is some time between two moments, and a new anchor
    come_back,
  };

  Kind kind{};
  std::uint8_t subject = 0;
  std::array<std::uint32_t, 3> anchors{};
  std::array<std::int64_t, 3> values{};
  auto operator<=>(const Query&) const = default;

  // To one about a trait, where these parts have it.
  [[nodiscard]] std::int64_t answer_given(PartSet found) const {
    return static_cast<std::int64_t>(kind == Kind::any_has && found != 0 ? 1 : found);
  }
};

}  // namespace locklab
