#include "real/stress/fault_plan.hpp"

namespace locklab::real::stress {

FaultPlan::FaultPlan(const Scenario& scenario, Millis lease, std::int64_t requests)
    : requests_(requests), lease_(lease) {
  for (std::size_t turn = 0; !scenario.faults.empty() && std::ssize(faults_) < scenario.budget; ++turn) {
    if (const Fault fault = kFaults.at(turn % kFaults.size()); scenario.faults.has(fault))
      faults_.push_back(fault);
  }
}

std::optional<Fault> FaultPlan::due() const {
  return wave_ < faults_.size() && !struck_ ? std::optional(faults_[wave_]) : std::nullopt;
}

std::int64_t FaultPlan::requests_in(std::size_t halves) const {
  const std::int64_t all_halves = 2 * std::ssize(faults_);
  return (requests_ * static_cast<std::int64_t>(halves) + all_halves - 1) / all_halves;
}

std::int64_t FaultPlan::admitted(Micros now) const {
  if (wave_ == faults_.size()) return requests_;
  return requests_in(2 * wave_ + (struck_ && now >= struck_->second_half ? 2 : 1));
}

void FaultPlan::strike(Micros now) {
  const Fault fault = faults_[wave_];
  const bool momentary = fault == Fault::failover || fault == Fault::exception;
  struck_ = momentary ? Struck{} : Struck{now + lease_ * 3 / 2, now + length()};
}

bool FaultPlan::advance(Micros now, std::int64_t begun) {
  if (!struck_ || in_force(now) || begun < requests_in(2 * wave_ + 2)) return false;
  ++wave_;
  struck_.reset();
  return true;
}

}  // namespace locklab::real::stress
