#include "sim/liveness/snapshot.hpp"

#include "model/support/bytes.hpp"

namespace locklab {

Snapshot::Snapshot(const Run& run, bool renames_tokens) : at_(run.now()) {
  KnownTimeline time;
  time.move_to(at_);
  World world = run.world();
  world.canonicalize(time);
  world.pack(packed_, {.tokens = renames_tokens});
}

std::string Snapshot::key() const {
  std::string key = packed_.bytes;
  for (const auto& [moment, timing] : packed_.moments) {
    if (timing != Timing::compared && timing != Timing::measured)
      put_number(key, (KnownTimeline::instant(moment) - at_).count());
  }
  return key;
}

std::optional<Snapshot::Moving> Snapshot::repeated_in(const Snapshot& later) const {
  if (later.at_ <= at_ || later.packed_.bytes != packed_.bytes) return std::nullopt;
  Moving moving;
  for (std::size_t place = 0; place < packed_.moments.size(); ++place) {
    const Millis shift = later.packed_.moments[place].moment.offset - packed_.moments[place].moment.offset;
    if (shift != Millis{0} && shift != later.at_ - at_) return std::nullopt;
    moving.push_back(shift != Millis{0});
  }
  return moving;
}

void Snapshot::restore(Run& run, const Moving& moving, Millis span) const {
  std::vector<Moment> moments;
  moments.reserve(moving.size());
  for (std::size_t place = 0; place < moving.size(); ++place)
    moments.push_back(packed_.moments[place].moment + (moving[place] ? span : Millis{0}));
  run.restore(packed_, moments, at_ + span);
}

}  // namespace locklab
