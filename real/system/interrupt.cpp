#include "real/system/interrupt.hpp"

namespace locklab {
namespace {

std::atomic<bool>& stop_requested() {
  static constinit std::atomic<bool> requested = false;
  return requested;
}

}  // namespace

Interrupt::Interrupt() {
  stop_requested() = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { stop_requested() = true; };
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals.at(i), nullptr, &before_.at(i));
    // `timeout` sends its SIGTERM twice, to the process and to its group.
    action.sa_flags = static_cast<int>(kSignals.at(i) == SIGINT ? SA_RESETHAND | SA_RESTART : SA_RESTART);
    // A shell shields its background jobs from Ctrl-C in this way.
    if (before_.at(i).sa_handler != SIG_IGN) sigaction(kSignals.at(i), &action, nullptr);
  }
}

Interrupt::~Interrupt() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals.at(i), &before_.at(i), nullptr);
}

const std::atomic<bool>* Interrupt::flag() { return &stop_requested(); }

}  // namespace locklab
