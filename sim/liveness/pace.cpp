#include "sim/liveness/pace.hpp"

#include <algorithm>
#include <random>

namespace locklab {
namespace {

constexpr Millis kYear = std::chrono::hours{24 * 365};
// A request that is still alive after so many steps, and does not wait for the lock, is taken to hang.
constexpr int kStepsBeforeNewcomers = 64;
constexpr int kStepsAtOneTimeEachNode = 48;

Run::Dice dice_for(Pace::Draws draws) {
  if (draws != Pace::Draws::varied)
    return [draws](std::int64_t low, std::int64_t high) { return draws == Pace::Draws::lowest ? low : high; };
  // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): a run must repeat itself
  return [bits = std::minstd_rand()](std::int64_t low, std::int64_t high) mutable {
    const std::uint64_t roll = std::uint64_t{bits()} << 31U | bits();
    const auto width = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    if (bits() % 4 == 0) return roll % 2 == 0 ? low : high;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) +
                                     (width + 1 == 0 ? roll : roll % (width + 1)));
  };
}

}  // namespace

std::vector<Millis> newcomer_gaps(const Scenario& scenario) {
  Millis longest = scenario.lease;
  Millis shortest = scenario.lease;
  for (const Millis duration : scenario.durations) {
    longest = std::max(longest, duration);
    shortest = std::min(shortest, duration);
  }
  return {std::clamp(shortest / 3, Millis{1}, Millis{1'000}), 2 * longest, kYear};
}

std::vector<Pace> usual_paces(const Scenario& scenario) {
  const std::vector<Millis> gaps = newcomer_gaps(scenario);
  std::vector<Pace> paces;
  paces.reserve(gaps.size());
  for (const Millis gap : gaps) paces.push_back({.gap = gap});
  paces.push_back({.slow_calls = true, .slow_replies = true, .slow_work = true, .gap = gaps.front()});
  paces.push_back({.alternate = false, .gap = gaps.front(), .draws = Pace::Draws::highest});
  paces.push_back({.slow_replies = true, .gap = gaps.front()});
  paces.push_back({.slow_calls = true, .gap = gaps.back(), .draws = Pace::Draws::highest});
  return paces;
}

Pacer::Pacer(Run& run, const Pace& pace) : run_(run), pace_(pace) {
  run.roll_with(dice_for(pace.draws));
  run.pick_usual(Run::Usual::by_default);
}

bool Pacer::is_newcomer(const Option& option) const {
  return option.choice.move == Move::arrive && run_.phase() == Phase::aftermath;
}

Instant Pacer::hastened(Instant from, Instant due) const {
  constexpr int kMostDoublings = 24;
  if (!pace_.hastens) return due;
  Instant late =
      from + std::min(kYear, std::min(kYear, due - from) * (1 << std::min(rests_, kMostDoublings)));
  const Millis room = 4 * run_.scenario().nodes * run_.scenario().latency;
  const std::set<Instant> expiries = run_.key_expiries();
  if (const auto next = expiries.lower_bound(run_.now()); next != expiries.end())
    late = std::min(late, *next - room);
  return std::max(due, late);
}

// To come just as a timer goes off keeps the newcomers in step with a background thread.
void Pacer::plan_newcomer() {
  const auto serves_request = [&](const Option& option) {
    return !is_newcomer(option) && form_of(option.choice.move).thread &&
           option.choice.thread.slot < run_.scenario().threads;
  };
  if (std::ranges::none_of(run_.options(), [this](const Option& option) { return is_newcomer(option); }) ||
      (steps_ < kStepsBeforeNewcomers && std::ranges::any_of(run_.options(), serves_request))) {
    newcomer_at_.reset();
  } else if (!newcomer_at_ && run_.deadline() > run_.now()) {
    newcomer_at_ = std::min(hastened(run_.now(), run_.now() + pace_.gap), run_.deadline());
  }
}

bool Pacer::is_out_of_step(ThreadId poller) const {
  const int request_slots = run_.scenario().threads;
  const auto timer = std::ranges::find_if(run_.options(), [&](const Option& option) {
    return option.choice.move == Move::wake && option.choice.thread.slot >= request_slots;
  });
  const auto sleep = last_sleeps_.find(poller);
  if (!pace_.steers || poller.slot >= request_slots || timer == run_.options().end() ||
      sleep == last_sleeps_.end())
    return false;
  return (run_.earliest(*timer) - run_.now()) % sleep->second != Millis{0};
}

Instant Pacer::time_for(const Option& option) const {
  const Move move = option.choice.move;
  if (is_newcomer(option)) return newcomer_at_.value_or(Instant::max());
  if (move == Move::wake && !option.latest) {
    const Instant due = KnownTimeline::instant(option.earliest.value_or(Moment{}));
    return std::max(run_.now(), due < run_.now() ? due : hastened(run_.now(), due));
  }
  const bool slow = move == Move::expire_session || (move == Move::execute && pace_.slow_calls) ||
                    (move == Move::receive && (pace_.slow_replies || is_out_of_step(option.choice.thread))) ||
                    (move == Move::finish_work && pace_.slow_work);
  return slow && option.latest ? KnownTimeline::instant(*option.latest) : run_.earliest(option);
}

bool Pacer::step() {
  if (std::ranges::all_of(run_.options(), is_optional)) return false;
  plan_newcomer();
  const auto order = [&](const Option& option) {
    const ThreadId thread = option.choice.thread;
    return std::tuple(is_optional(option), time_for(option),
                      pace_.alternate ? thread <= last_mover_ : thread != last_mover_, thread);
  };
  const Option next = std::ranges::min(run_.options(), {}, order);
  const Instant at = time_for(next);
  rests_ += is_newcomer(next) || (next.choice.move == Move::wake && !next.latest) ? 1 : 0;
  ++steps_;
  steps_at_one_time_ = at == run_.now() ? steps_at_one_time_ + 1 : 0;
  // One who asks again and again with no sleep would otherwise stop the clock.
  if (steps_at_one_time_ > kStepsAtOneTimeEachNode * run_.scenario().nodes)
    pace_.slow_calls = pace_.slow_replies = true;
  last_mover_ = next.choice.thread;
  if (is_newcomer(next)) newcomer_at_.reset();
  run_.take(next.choice, at);
  if (const Option* wake = pace_.steers ? run_.find({Move::wake, last_mover_}) : nullptr;
      wake != nullptr && run_.earliest(*wake) > at)
    last_sleeps_[last_mover_] = run_.earliest(*wake) - at;
  return true;
}

}  // namespace locklab
