#include "sim/check/projection.hpp"

namespace locklab::checking {

// Moments that coincide and are used alike share one instant.
inline std::uint8_t Projection::instant_for(const StoredMoment& stored, const Zone& zone) {
  const auto& [moment, timing] = stored;
  if (moment.anchor == 0) OpenTimeline::refuse_dates();
  for (std::size_t same = 1; same < size_; ++same) {
    const Moment other = instants_[same];
    const Bound apart = bound_of(other.offset - moment.offset);
    if (zone.at(moment.anchor - 1, other.anchor - 1) == apart && timings_[same] == timing &&
        zone.at(other.anchor - 1, moment.anchor - 1) == -apart)
      return static_cast<std::uint8_t>(same);
  }
  instants_[size_] = moment;
  timings_[size_] = timing;
  return static_cast<std::uint8_t>(size_++);
}

bool Projection::project(const OpenTimeline& time, const StateVector& state, std::string_view& zone) {
  const std::span<const MomentRef> refs = state.encoded_moments();
  std::array<std::uint8_t, StateVector::kMostRefs>
      instant_of_ref;  // NOLINT(*-member-init): those in use are set
  std::fill_n(instant_of_ref.begin(), state.moment_refs(), 0);
  instants_[0] = time.now();
  size_ = 1;
  for (std::size_t place = 0; place < refs.size(); ++place) {
    std::uint8_t& instant = instant_of_ref[refs[place]];
    if (instant == 0) instant = instant_for(state.moment(refs[place]), time.zone());
    instant_of_[place] = instant;
  }
  const std::span<const Timing> timings(timings_.data(), size_);
  zone_.assign_projection(time.zone(), {instants_.data(), size_});
  const bool exact = zone_.elapse(timings, horizon_);
  zone = zone_.store({instant_of_.data(), refs.size()}, timings, bytes_);
  return exact;
}

}  // namespace locklab::checking
