#include "real/probe/client_clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include <sys/stat.h>
#include <cstring>
#include "model/support/embedded.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kStatic{"is linked statically, or is started without LD_PRELOAD",
                                 "是静态链接的，或启动时没有 LD_PRELOAD"};
constexpr DiagnosticId<1> kUncontrolled{"uses {0}", "使用了 {0}"};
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

ClientClock::ClientClock(Instant at, int seed, const std::string& terminal,
                         std::span<const std::uint16_t> ports) {
  struct stat status{};
  real::checked(stat(terminal.c_str(), &status), "open a terminal");
  page_->terminal = status.st_rdev;
  for (const std::uint16_t port : ports) page_->is_own_port[port] = 1;
  page_->seed = std::int64_t{seed} << 16U;
  page_->lead = seed * 10'000;
  move_to(at);
}

std::vector<std::string> ClientClock::environment() const {
  static const real::Descriptor library = real::memory_file(kTimeLibrary, time_library().front().text);
  const char* others = std::getenv("LD_PRELOAD");
  // What Node hands to the kernel's ring would run in no thread that can be watched. With a buffer, one of
  // Python's threads may write out another's line.
  return {fmt::format("LD_PRELOAD={} {}", others != nullptr ? others : "", library.path()),
          "LOCKLAB_TIME=" + page_.path(), "UV_USE_IO_URING=0", "PYTHONUNBUFFERED=1"};
}

void ClientClock::move_to(Instant at) {
  std::atomic_ref(page_->now) = wall_reading(at, {}).time_since_epoch().count();
}

bool ClientClock::is_at_rest(pid_t program) {
  const auto is_busy = [this] { return std::atomic_ref(page_->busy) > 0; };
  auto sleepers = is_busy() ? std::nullopt : sleeping_threads(program);
  if (!sleepers || is_busy()) return false;
  sleepers_ = std::move(*sleepers);
  timers_.clear();
  for (LocklabWaiter& waiter : page_->waiters) {
    if (waiter.thread == 0) continue;
    const auto sleeper = std::ranges::find(sleepers_, waiter.thread, &SleepingThread::thread);
    if (sleeper == sleepers_.end()) waiter = {};
    if (waiter.until == 0) continue;
    timers_.push_back({Instant{WallInstant{Millis{waiter.until}} - kWallStart}, sleeper->process,
                       sleeper->thread, &waiter});
  }
  std::ranges::sort(timers_, {}, [](const Timer& it) { return std::pair(it.at, it.thread); });
  outside_wait_ = outside_wait_of(sleepers_, *page_);
  if (std::exchange(heard_, page_->heard) != heard_) heard_at_ = std::chrono::steady_clock::now();
  exposed_ = outside_wait_ != OutsideWait::none ||
             !std::ranges::all_of(sleepers_, &SleepingThread::is_in_usual_wait);
  return true;
}

void ClientClock::fire(const Timer& timer) {
  // A real sleep ends a little late, and Ruby spins until it sees that.
  ++std::atomic_ref(page_->lead);
  std::atomic_ref(timer.waiter->until) = 0;
  tgkill(timer.process, timer.thread, LOCKLAB_WAKE_SIGNAL);
}

OutsideWait ClientClock::outside_wait() const {
  constexpr Millis kLongestGap{100};
  const bool is_over =
      outside_wait_ == OutsideWait::possible && std::chrono::steady_clock::now() - heard_at_ > kLongestGap;
  return is_over ? OutsideWait::none : outside_wait_;
}

std::optional<Diagnostic> ClientClock::escape(bool thorough) const {
  for (const SleepingThread& sleeper : sleepers_) {
    if (thorough && sleeper.thread == sleeper.process && lacks_library(sleeper.process, kTimeLibrary))
      return err::kStatic();
  }
  if (page_->refused[0] != 0)
    return err::kUncontrolled(std::string(page_->refused, strnlen(page_->refused, sizeof page_->refused)));
  const auto sleeps_by_itself = [this](const SleepingThread& it) {
    return it.has_time_limit() && std::ranges::count(timers_, it.thread, &Timer::thread) == 0;
  };
  if (std::ranges::any_of(sleepers_, sleeps_by_itself)) return err::kRawSleep();
  return std::nullopt;
}

}  // namespace locklab::probe
