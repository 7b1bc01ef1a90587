#include "real/system/lua_watchdog.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "model/lua/step_watcher.hpp"
#include "model/support/error.hpp"

namespace locklab {
namespace {

// Of the thread's own processor time, so that a busy or suspended machine does not count.
constexpr std::chrono::seconds kLongestStep{4};

// What one thread is doing. There are no locks, since the process may fork at any time.
struct alignas(64) Pulse {
  std::atomic<std::uint64_t> step;  // 0 between steps
  std::atomic<clockid_t> clock;
  std::atomic<const std::string*> file;
  std::atomic<const int*> line;
};

std::array<Pulse, 512> pulses;
std::atomic<std::size_t> pulses_taken;
thread_local Pulse* own_pulse = nullptr;
thread_local std::uint64_t steps_begun = 0;

[[noreturn]] void end_for(const Pulse& pulse) {
  const std::string message = fmt::format(
      "locklab: {}:{}: the code computed for {} s with no command, sleep() or work(): look for an endless "
      "loop "
      "over a huge string or table\n",
      *pulse.file, *pulse.line, kLongestStep.count());
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  _exit(InputError::kExitCode);
}

[[noreturn]] void keep_watch() {
  struct Seen {
    std::uint64_t step = 0;
    clockid_t clock = 0;
    std::chrono::nanoseconds since{};
  };
  std::array<Seen, pulses.size()> seen;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    for (std::size_t place = 0; place < pulses.size(); ++place) {
      Seen now{pulses[place].step, pulses[place].clock};
      timespec used{};
      if (now.step == 0 || clock_gettime(now.clock, &used) != 0) continue;
      now.since = std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
      if (now.step != seen[place].step || now.clock != seen[place].clock) seen[place] = now;
      if (now.since - seen[place].since > kLongestStep) end_for(pulses[place]);
    }
  }
}

// Signals are for the other threads.
void start_watching() {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(keep_watch).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void begin_step(const std::string& file, const int& line) {
  if (own_pulse == nullptr) {
    const std::size_t taken = pulses_taken++;
    if (taken == 0) start_watching();
    own_pulse = &pulses[taken % pulses.size()];
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    own_pulse->clock = clock;
  }
  own_pulse->file.store(&file, std::memory_order_relaxed);
  own_pulse->line.store(&line, std::memory_order_relaxed);
  own_pulse->step.store(++steps_begun, std::memory_order_release);
}

void end_step() { own_pulse->step.store(0, std::memory_order_release); }

// A child has none of its parent's threads.
void forget_parent() {
  for (Pulse& pulse : pulses) pulse.step = 0;
  pulses_taken = 0;
  own_pulse = nullptr;
}

}  // namespace

void watch_lua_steps() {
  step_watcher = {begin_step, end_step};
  pthread_atfork(nullptr, nullptr, forget_parent);
}

}  // namespace locklab
