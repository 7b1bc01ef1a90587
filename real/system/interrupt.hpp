// Turns the first Ctrl-C or SIGTERM into a request to stop, for as long as it lives. A second Ctrl-C ends the
// program at once.
#pragma once
#include <array>
#include <atomic>
#include <csignal>

namespace locklab {

class Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  // For CheckOptions::interrupted.
  [[nodiscard]] static const std::atomic<bool>* flag();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM};
  std::array<struct sigaction, kSignals.size()> before_{};
};

}  // namespace locklab
