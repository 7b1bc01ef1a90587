#include "sim/patience.hpp"

#include <algorithm>
#include <charconv>

#include "model/redis/contents.hpp"

namespace locklab {
namespace {

constexpr std::size_t kMostSteps = 3'000;
constexpr std::size_t kStepsAtOnePace = 150;
constexpr int kMessagesOfATry = 8;
constexpr int kLongWaits = 4;
constexpr int kRequests = 2 * kLongWaits;
constexpr Millis kYear = std::chrono::hours{24 * 365};

// The latest number in `text` that reads as a wall-clock time in the next century, in seconds or ms.
Instant stored_deadline(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  Instant latest{};
  for (std::size_t at = text.find_first_of(kDigits); at != std::string_view::npos;
       at = text.find_first_of(kDigits, text.find_first_not_of(kDigits, at))) {
    std::int64_t number = 0;
    std::from_chars(text.data() + at, text.data() + text.size(), number);
    for (const std::int64_t unit : {1, 1000}) {
      if (number > (kWallStart.time_since_epoch() + 100 * kYear).count() / unit) continue;
      latest = std::max(latest, Instant{WallInstant{Millis{number * unit}} - kWallStart});
    }
  }
  return latest;
}

// When the last TTL or stored deadline passes.
Instant horizon(const Run& run) {
  Instant latest{};
  for (const Node& node : run.world().state().nodes) {
    for (const Entry& entry : node.keys.entries) {
      latest = std::max(latest, entry.expires ? KnownTimeline::instant(*entry.expires)
                                              : stored_deadline(contents_text(entry)));
    }
  }
  for (const LockRow& row : run.world().state().shop.locks)
    latest = std::max(latest, stored_deadline(row.owner.value_or("")));
  return latest;
}

class Waiter {
 public:
  explicit Waiter(Run& run) : run_(run), last_step_(run.schedule().size() + kMostSteps) {
    // Chance must not be what keeps the waiter out: try the ends of each range, and values between.
    run.roll_with([roll = std::uint64_t{0}](std::int64_t low, std::int64_t high) mutable {
      const auto width = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
      roll = roll * 6364136223846793005U + 1442695040888963407U;
      const std::uint64_t pick = width + 1 == 0 ? roll : (roll >> 20U) % (width + 1);
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + pick);
    });
    plan_long_wait();
  }

  Patience wait() {
    while (run_.world().awaited()) {
      const Option* next = next_option();
      const bool tried_enough = requests_ >= kRequests && next != nullptr && is_newcomers_arrival(*next);
      if (next == nullptr || tried_enough) return give_up();
      if (run_.schedule().size() >= last_step_) {
        return long_waits_ > 1 || horizon(run_) < run_.now() ? give_up() : Patience::undecided;
      }
      take(*next);
    }
    return Patience::served;
  }

 private:
  [[nodiscard]] bool is_newcomers_arrival(const Option& option) const {
    return option.choice.move == Move::arrive && run_.world().state().phase == Phase::aftermath;
  }

  // Every other request of the newcomer follows a long wait, and so do the first oversleeps.
  [[nodiscard]] bool waits_long(const Option& option) const {
    if (long_waits_ >= kLongWaits) return false;
    if (is_newcomers_arrival(option)) return requests_ % 2 == 0;
    return !option.latest && sleeps_ >= run_.world().scenario().attempts;
  }

  // Slow messages let time pass for a client that never sleeps. Quick ones let in one that gives up when
  // slow.
  [[nodiscard]] bool messages_are_slow() const {
    if (run_.schedule().size() < hurry_until_) return false;
    return (long_waits_ + (run_.schedule().size() - paced_from_) / kStepsAtOnePace) % 2 == 0;
  }

  [[nodiscard]] Instant time_for(const Option& option) const {
    if (waits_long(option)) return std::max(run_.earliest(option), long_wait_ends_);
    const bool late = is_message(option.choice.move) && option.latest && messages_are_slow();
    return late ? KnownTimeline::instant(*option.latest) : run_.earliest(option);
  }

  // The soonest; among equals, the first after the thread that moved last.
  [[nodiscard]] const Option* next_option() const {
    const auto order = [&](const Option& option) {
      return std::tuple(time_for(option), option.choice.thread <= last_mover_, option.choice.thread);
    };
    const auto next = std::ranges::min_element(run_.options(), {}, order);
    return next == run_.options().end() ? nullptr : &*next;
  }

  void take(const Option& option) {
    const Choice choice = option.choice;
    const Instant at = time_for(option);
    const bool long_wait = waits_long(option);
    requests_ += is_newcomers_arrival(option) ? 1 : 0;
    sleeps_ += choice.move == Move::wake && !option.latest ? 1 : 0;
    if (long_wait || choice.move == Move::arrive) sleeps_ = 0;
    // Time passes mostly in slow tries, so a deadline would otherwise never fall in a quick one.
    if (choice.move == Move::wake &&
        abs(horizon(run_) - at) <= kMessagesOfATry * run_.world().scenario().latency)
      hurry_until_ = run_.schedule().size() + kStepsAtOnePace;
    last_mover_ = choice.thread;
    run_.take(choice, at);
    if (long_wait || (at > long_wait_ends_ && planned_)) {
      ++long_waits_;
      paced_from_ = run_.schedule().size();
      planned_ = false;
    }
    // The next wait is planned once the waiter rests, so that it covers the keys that the waiter has set.
    if (!planned_ &&
        std::ranges::any_of(run_.options(), [&](const Option& open) { return waits_long(open); })) {
      plan_long_wait();
    }
  }

  void plan_long_wait() {
    const Millis lease = run_.world().scenario().lease;
    // The last wait is for deadlines that are stored in some way that we cannot read.
    const bool last = long_waits_ == kLongWaits - 1 && !has_background_threads();
    long_wait_ends_ = std::max(run_.now(), horizon(run_)) + (last ? kYear : lease);
    planned_ = true;
  }

  [[nodiscard]] bool has_background_threads() const { return run_.most_urgent() != nullptr; }

  Patience give_up() {
    run_.give_up(last_step_ - kMostSteps);
    return Patience::never_served;
  }

  Run& run_;
  std::size_t last_step_;
  std::size_t paced_from_ = run_.schedule().size();
  Instant long_wait_ends_{};
  bool planned_ = false;
  int long_waits_ = 0;
  int requests_ = 0;
  int sleeps_ = 0;
  std::size_t hurry_until_ = 0;
  ThreadId last_mover_{kSetupClient};
};

}  // namespace

Patience wait_out(Run& run) { return Waiter(run).wait(); }

}  // namespace locklab
