#include "tests/support/naive/waiters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace locklab::testing::naive {

void Waiters::begin_request(int slot) { unserved_[slot] = slot; }

Deeds Waiters::see(const Action& action) {
  using enum Action::Kind;
  const int slot = action.slot;
  const auto drop_request = [this](int first) {
    std::erase_if(unserved_, [first](const auto& entry) { return entry.second == first; });
  };
  if (action.kind == ask) asking_.insert(slot);
  if (action.kind == grant || action.kind == end) asking_.erase(slot);
  if (action.kind == spawn && unserved_.contains(action.parent))
    unserved_[slot] = unserved_.at(action.parent);
  if (action.kind == grant && unserved_.contains(slot)) drop_request(unserved_.at(slot));
  if (action.kind == end) {
    drop_request(slot);
    unserved_.erase(slot);
  }
  return {.refusal = action.kind == refuse, .completion = action.kind == leave && !asking_.contains(slot)};
}

std::set<int> Waiters::slots() const {
  std::set<int> waiting = asking_;
  for (const auto& [slot, first] : unserved_) waiting.insert(first);
  return waiting;
}

std::string Waiters::bytes() const { return fmt::format("{}{}", asking_, unserved_); }

}  // namespace locklab::testing::naive
