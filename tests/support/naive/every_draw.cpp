#include "tests/support/naive/every_draw.hpp"

#include <algorithm>

namespace locklab::testing::naive {

std::int64_t EveryDraw::next_value(std::int64_t low, std::int64_t high, bool fair) {
  constexpr std::int64_t kWidest = 64;
  if (used_ == draws_.size())
    draws_.push_back({low, high, high - low > kWidest ? (high - low + 1) / 2 : 1, fair});
  return draws_[used_++].value;
}

bool EveryDraw::again() {
  used_ = 0;
  while (!draws_.empty() && draws_.back().value == draws_.back().high) draws_.pop_back();
  if (draws_.empty()) return false;
  Draw& last = draws_.back();
  last.value = std::min(last.value + last.stride, last.high);
  return true;
}

std::vector<std::int64_t> EveryDraw::values() const {
  std::vector<std::int64_t> all;
  for (const Draw& one : draws_) all.push_back(one.value);
  return all;
}

std::vector<std::int64_t> EveryDraw::unfair_values() const {
  std::vector<std::int64_t> some;
  for (const Draw& one : draws_) {
    if (!one.fair) some.push_back(one.value);
  }
  return some;
}

bool EveryDraw::sampled() const {
  return std::ranges::any_of(draws_, [](const Draw& one) { return one.stride > 1; });
}

}  // namespace locklab::testing::naive
