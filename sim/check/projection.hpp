// The zone in which a step ends: that of the new state's moments, once time has passed as far as it can.
#pragma once
#include "sim/check/open_timeline.hpp"
#include "sim/check/state_vector.hpp"

namespace locklab::checking {

class Projection {
 public:
  // See Zone::elapse.
  explicit Projection(Millis horizon) : horizon_(horizon) {}

  // Of the state as it was last encoded. `zone` lasts until the next call. Gives whether all symbolic times
  // are still known exactly.
  bool project(const OpenTimeline& time, const StateVector& state, std::string_view& zone);

 private:
  std::uint8_t instant_for(const StoredMoment& stored, const Zone& zone);

  Millis horizon_;
  std::size_t size_ = 0;
  std::array<Moment, kMostMoments + 1> instants_;
  std::array<Timing, kMostMoments + 1> timings_{};
  std::array<std::uint8_t, kMostMoments> instant_of_{};
  Zone zone_;
  std::vector<char> bytes_;
};

}  // namespace locklab::checking
