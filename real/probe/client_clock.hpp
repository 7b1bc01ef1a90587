// The virtual time of one client program, and what else it tells through the page: locklab's side of
// preload/.
#pragma once
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "model/support/diagnostic.hpp"
#include "model/support/time.hpp"
#include "real/probe/outside_waits.hpp"
#include "real/system/memory_file.hpp"

namespace locklab::probe {

class ClientClock {
 public:
  struct Timer {
    Instant at;
    pid_t process = 0;
    pid_t thread = 0;
    LocklabWaiter* waiter = nullptr;
  };

  // `terminal` is the path of the program's standard output, and `ports` are those of the relay.
  ClientClock(Instant at, int seed, const std::string& terminal, std::span<const std::uint16_t> ports);

  // The NAME=VALUE settings that put a dynamically linked program on this clock.
  [[nodiscard]] std::vector<std::string> environment() const;
  void move_to(Instant at);
  // The thread that last sent from this port; 0 if that is not known.
  [[nodiscard]] pid_t sender_on(std::uint16_t port) const { return page_->senders[port]; }

  // Whether every thread of the program sleeps. What follows may be asked only after a yes.
  bool is_at_rest(pid_t program);
  // The soonest first, and then by the age of their threads.
  [[nodiscard]] const std::vector<Timer>& timers() const { return timers_; }
  void fire(const Timer& timer);
  // A possible wait counts for a moment after the last answer, of which more may be on its way.
  [[nodiscard]] OutsideWait outside_wait() const;
  // Something that locklab does not do may wake it.
  [[nodiscard]] bool is_exposed() const { return exposed_; }
  // How the program is out of this clock's reach, as in "sleeps ...". `thorough` also looks at its libraries.
  [[nodiscard]] std::optional<Diagnostic> escape(bool thorough) const;

 private:
  real::SharedValue<LocklabPage> page_;
  std::vector<SleepingThread> sleepers_;
  std::vector<Timer> timers_;
  OutsideWait outside_wait_{};
  bool exposed_ = false;
  std::int32_t heard_ = 0;
  std::chrono::steady_clock::time_point heard_at_;
};

}  // namespace locklab::probe
