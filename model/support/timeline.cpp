#include "model/support/timeline.hpp"

#include "model/support/unrepresentable.hpp"

namespace locklab {

Moment Timeline::anywhere(Moment earliest, Moment latest, Millis grid) {
  if (grid > Millis{1}) {
    const Millis past_grid = (kWallStart.time_since_epoch() + between({}, latest)) % grid;
    latest = latest - past_grid;
  }
  if (between(earliest, latest) >= grid) throw Unrepresentable{.obstacle = Obstacle::rounding};
  return latest;
}

bool Timeline::guess() { throw Unrepresentable{.obstacle = Obstacle::rounding}; }

}  // namespace locklab
