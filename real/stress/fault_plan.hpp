// When the faults of a sale strike.
//
// A refused request ends in milliseconds, so a whole sale could pass within one lease, and no fault would
// show. The requests therefore come in waves, one for each fault. It strikes in the first half of its wave,
// and the second half waits until the lease has run out.
#pragma once
#include <optional>
#include <vector>

#include "sim/studies/stress_result.hpp"

namespace locklab::real::stress {

class FaultPlan {
 public:
  // `lease` is the design's own.
  FaultPlan(const Scenario& scenario, Millis lease, std::int64_t requests);

  // The fault that waits for its moment.
  [[nodiscard]] std::optional<Fault> due() const;
  // How long a pause or slow work lasts.
  [[nodiscard]] Millis length() const { return 2 * lease_; }
  // How many requests may have begun by now.
  [[nodiscard]] std::int64_t admitted(Micros now) const;
  [[nodiscard]] bool in_force(Micros now) const { return struck_ && now < struck_->ends; }

  void strike(Micros now);
  void pass_over() { struck_ = Struck{}; }
  // Goes on to the next wave, and gives true, if this one is over.
  bool advance(Micros now, std::int64_t begun);

 private:
  struct Struck {
    Micros second_half{};
    Micros ends{};
  };

  [[nodiscard]] std::int64_t requests_in(std::size_t halves) const;

  std::vector<Fault> faults_;
  std::int64_t requests_;
  Millis lease_;
  std::size_t wave_ = 0;
  std::optional<Struck> struck_;
};

}  // namespace locklab::real::stress
