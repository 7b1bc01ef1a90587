// Turns the first Ctrl-C into a request to stop, for as long as it lives. A second ends the program at once.
#pragma once
#include <atomic>
#include <csignal>

namespace locklab::cli {

class Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  // For CheckOptions::interrupted.
  [[nodiscard]] static const std::atomic<bool>* flag();

 private:
  struct sigaction before_{};
};

}  // namespace locklab::cli
