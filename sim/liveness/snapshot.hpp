// A run's state, in a form that shows whether a later one is the same but for the time.
#pragma once
#include "model/world/pack.hpp"
#include "sim/run/run.hpp"

namespace locklab {

class Snapshot {
 public:
  // By moment: whether it moves on with each turn of a loop.
  using Moving = std::vector<bool>;

  // The run's processes must be ones that can be compared.
  Snapshot(const Run& run, bool renames_tokens);

  [[nodiscard]] Instant at() const { return at_; }
  // Equal for two snapshots of which one repeats the other.
  [[nodiscard]] std::string key() const;
  // None unless `later` is this state again, with each moment either fixed or later by the time between.
  [[nodiscard]] std::optional<Moving> repeated_in(const Snapshot& later) const;
  // Puts the run where it would be after `span` more of the loop.
  void restore(Run& run, const Moving& moving, Millis span) const;

 private:
  Instant at_;
  Packed packed_;
};

}  // namespace locklab
