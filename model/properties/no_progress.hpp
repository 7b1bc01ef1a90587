// no-progress: with no fault and no rival, each request gets the lock at its first try, waits for no key to
// expire, and ends. It is fed only while requests take turns, and keeps no state.
#pragma once
#include "model/properties/observations.hpp"

namespace locklab {

struct NoProgress {
  static std::optional<Violation> see(const observed::Refused& refused) {
    return refused.first_try ? std::optional(Violation{Property::no_progress}) : std::nullopt;
  }
  static std::optional<Violation> see(const observed::Outwaited& /*outwaited*/) {
    return Violation{Property::no_progress};
  }

  // Only the end of a request is progress, and no loop has that. So every loop is a violation.
  static bool is_progress(observed::Step /*step*/) { return false; }
  static bool keeps_waiting(observed::Step /*step*/, bool /*somebody_wants_lock*/) { return true; }
};

}  // namespace locklab
