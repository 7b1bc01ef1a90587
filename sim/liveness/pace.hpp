// One fixed way for a run to go on once faults are over, so that a run which never ends comes to repeat
// itself.
#pragma once
#include <map>
#include <vector>

#include "sim/run/run.hpp"

namespace locklab {

struct Pace {
  enum class Draws : std::uint8_t { lowest, highest, varied };

  bool slow_calls = false;  // each takes as long as it may, and otherwise no time
  bool slow_replies = false;
  bool slow_work = false;
  bool alternate =
      true;       // threads that are due at one instant take turns; otherwise each runs until it rests
  Millis gap{1};  // before each newcomer, unless a timer goes off sooner
  Draws draws = Draws::lowest;
  // Gaps, and sleeps that may be overslept, double each time, but stop just short of a key's expiry. That
  // soon ends a wait which would end anyway.
  bool hastens = false;
  // A request that polls has slow replies until it is in step with a background thread. The two could
  // otherwise take thousands of turns to come back to where they were.
  bool steers = false;
};

// The gaps that are worth trying, the shortest first.
std::vector<Millis> newcomer_gaps(const Scenario& scenario);
// A few paces that differ in every way, the plainest first.
std::vector<Pace> usual_paces(const Scenario& scenario);

class Pacer {
 public:
  // The run must be in a test of liveness. It rolls with the pace's dice from here on.
  Pacer(Run& run, const Pace& pace);

  // Takes the next choice. Gives false if none is open.
  bool step();

 private:
  [[nodiscard]] bool is_newcomer(const Option& option) const;
  [[nodiscard]] Instant hastened(Instant from, Instant due) const;
  [[nodiscard]] bool is_out_of_step(ThreadId poller) const;
  [[nodiscard]] Instant time_for(const Option& option) const;
  void plan_newcomer();

  Run& run_;
  Pace pace_;
  ThreadId last_mover_{kSetupClient};
  std::optional<Instant> newcomer_at_;
  std::map<ThreadId, Millis> last_sleeps_;
  int steps_ = 0;
  int steps_at_one_time_ = 0;
  int rests_ = 0;  // gaps and sleeps that could be hastened
};

}  // namespace locklab
