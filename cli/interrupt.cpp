#include "cli/interrupt.hpp"

namespace locklab::cli {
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
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, nullptr, &before_);
  // A shell shields its background jobs from Ctrl-C in this way.
  if (before_.sa_handler != SIG_IGN) sigaction(SIGINT, &action, nullptr);
}

Interrupt::~Interrupt() { sigaction(SIGINT, &before_, nullptr); }

const std::atomic<bool>* Interrupt::flag() { return &stop_requested(); }

}  // namespace locklab::cli
