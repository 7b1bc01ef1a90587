// A copy of the program, as a run sees it.
#pragma once
#include <memory>

#include "real/probe/client.hpp"
#include "real/probe/lanes.hpp"
#include "sim/random/probe_plan.hpp"

namespace locklab::probe {

struct Actor {
  std::unique_ptr<Client> client;  // null before it arrives, and once it has ended
  bool arrived = false;
  std::string failure;  // how it exited, unless that was well
  Words last_lines;
  std::int64_t pace = Cue::in_turn;
  std::int64_t moves = 0;
  Lanes lanes;
  int lines_told = 0;
  Instant entered_at{};
  std::chrono::microseconds waited_outside{};  // in real time, since it last changed the lock
  bool has_asked = false;                      // for the lock

  bool paused = false;
  std::optional<Instant> resumed_at;
  unsigned cut_off = 0;        // a bit for each node
  unsigned on_old_master = 0;  // the same
  std::optional<Move> armed;   // a fault that strikes its next command

  VainTries tries;  // of all its threads together
  VainTries spins;  // commands that changed nothing, all at one instant
  Instant dozes_until{};
  bool checked = false;  // for an escape from the clock, thoroughly

  [[nodiscard]] bool is_inside() const { return client && lanes.is_anybody_inside(); }
  [[nodiscard]] bool is_asking() const { return client && has_asked && lanes.holders() == 0; }
};

}  // namespace locklab::probe
