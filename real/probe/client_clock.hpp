// The virtual time of one client program: locklab's side of preloaded_time.c.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/support/diagnostic.hpp"
#include "real/probe/threads.hpp"
#include "real/probe/time_page.h"
#include "real/system/memory_file.hpp"

namespace locklab::probe {

class ClientClock {
 public:
  ClientClock(Instant at, int seed);

  // The NAME=VALUE settings that put a dynamically linked program on this clock.
  [[nodiscard]] std::vector<std::string> environment() const;
  void move_to(Instant at);

  // Whether every thread of the program sleeps. What follows may be asked only after a yes.
  bool is_at_rest(pid_t program);
  [[nodiscard]] std::optional<Instant> next_timer() const;
  // Wakes the thread whose timer that is.
  void fire_timer();
  // How the program is out of this clock's reach, as in "sleeps ...". `thorough` also looks at its libraries.
  [[nodiscard]] std::optional<Diagnostic> escape(bool thorough) const;

 private:
  struct Timer {
    Instant at;
    SleepingThread sleeper;
    LocklabWaiter* waiter;
  };

  real::SharedValue<LocklabTimePage> page_;
  std::vector<SleepingThread> sleepers_;
  std::vector<Timer> timers_;  // the soonest first
};

}  // namespace locklab::probe
