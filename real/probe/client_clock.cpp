#include "real/probe/client_clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "model/support/embedded.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kStatic{"is linked statically, or is started without LD_PRELOAD",
                                 "是静态链接的，或启动时没有 LD_PRELOAD"};
constexpr DiagnosticId<> kKernelTimer{"sets a timer in the kernel", "在内核里设置了定时器"};
constexpr DiagnosticId<> kRawSleep{"sleeps without the C library, as a Go program does",
                                   "像 Go 程序那样绕过 C 库休眠"};

}  // namespace locklab::err

namespace locklab {
std::span<const EmbeddedFile> time_library();
}  // namespace locklab

namespace locklab::probe {
namespace {

constexpr const char* kTimeLibrary = "locklab-time";

}  // namespace

ClientClock::ClientClock(Instant at, int seed) {
  page_->seed = std::int64_t{seed} << 16U;
  page_->lead = seed * 10'000;
  move_to(at);
}

std::vector<std::string> ClientClock::environment() const {
  static const real::Descriptor library = real::memory_file(kTimeLibrary, time_library().front().text);
  const char* others = std::getenv("LD_PRELOAD");
  // What Node hands to the kernel's ring would run in no thread that can be watched.
  return {fmt::format("LD_PRELOAD={} {}", others != nullptr ? others : "", library.path()),
          "LOCKLAB_TIME=" + page_.path(), "UV_USE_IO_URING=0"};
}

void ClientClock::move_to(Instant at) {
  std::atomic_ref(page_->now) = wall_reading(at, {}).time_since_epoch().count();
}

bool ClientClock::is_at_rest(pid_t program) {
  auto sleepers = sleeping_threads(program);
  if (!sleepers) return false;
  sleepers_ = std::move(*sleepers);
  timers_.clear();
  for (LocklabWaiter& waiter : page_->waiters) {
    if (waiter.thread == 0) continue;
    const auto sleeper = std::ranges::find(sleepers_, waiter.thread, &SleepingThread::thread);
    if (sleeper == sleepers_.end()) waiter = {};
    if (waiter.until == 0) continue;
    sleeper->has_timer = false;
    timers_.push_back({Instant{WallInstant{Millis{waiter.until}} - kWallStart}, *sleeper, &waiter});
  }
  std::ranges::stable_sort(timers_, {}, &Timer::at);
  return true;
}

std::optional<Instant> ClientClock::next_timer() const {
  return timers_.empty() ? std::nullopt : std::optional(timers_.front().at);
}

void ClientClock::fire_timer() {
  const Timer& timer = timers_.front();
  // A real sleep ends a little late, and Ruby spins until it sees that.
  ++std::atomic_ref(page_->lead);
  std::atomic_ref(timer.waiter->until) = 0;
  tgkill(timer.sleeper.process, timer.sleeper.thread, LOCKLAB_WAKE_SIGNAL);
}

std::optional<Diagnostic> ClientClock::escape(bool thorough) const {
  for (const SleepingThread& sleeper : sleepers_) {
    if (thorough && sleeper.thread == sleeper.process && lacks_library(sleeper.process, kTimeLibrary))
      return err::kStatic();
  }
  if (page_->timer != 0) return err::kKernelTimer();
  if (std::ranges::any_of(sleepers_, &SleepingThread::has_timer)) return err::kRawSleep();
  return std::nullopt;
}

}  // namespace locklab::probe
