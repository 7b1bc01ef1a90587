#include "sim/run/follow.hpp"

#include <algorithm>

namespace locklab {
namespace {

constexpr std::size_t kMostExtraSteps = 2'000;

bool reached(const Run& run, std::optional<Property> goal) { return goal && run.violated().has(*goal); }

// Lets time reach `at`, by taking the choices that must come before it. It stops at `wanted`.
void catch_up(Run& run, const Choice& wanted, Instant at, std::size_t last_step) {
  while (run.deadline() < at && run.schedule().size() < last_step) {
    const Choice urgent = run.most_urgent()->choice;
    if (urgent == wanted) return;
    run.take(urgent, run.deadline());
  }
}

bool take_if_open(Run& run, const TimedChoice& step, std::optional<Property> goal, std::size_t last_step) {
  if (step.choice.move == Move::setup) return true;
  if (const Option* option = run.find(step.choice)) {
    catch_up(run, step.choice, std::max(step.at, run.earliest(*option)), last_step);
  }
  const Option* option = run.find(step.choice);
  if (reached(run, goal) || option == nullptr || run.earliest(*option) > run.deadline()) return false;
  run.take(step.choice, std::clamp(step.at, run.earliest(*option), run.deadline()), step.draws);
  return true;
}

// Lets a thread that slept until `at` in the schedule go round its loop, as quickly as it can.
void poll_until(Run& run, Instant at, std::size_t last_step) {
  while (run.deadline() < at && run.schedule().size() < last_step) {
    const Choice urgent = run.most_urgent()->choice;
    if (urgent.move != Move::wake) return;
    run.take(urgent, run.deadline());
    const auto is_its_message = [&](const Option& option) {
      return option.choice.thread == urgent.thread && is_message(option.choice.move) && !option.earliest;
    };
    for (auto message = std::ranges::find_if(run.options(), is_its_message);
         message != run.options().end() && run.schedule().size() < last_step;
         message = std::ranges::find_if(run.options(), is_its_message)) {
      run.take(message->choice, run.now());
    }
  }
}

// Delivers the client's messages, at once, until `wanted` is open.
void hurry(Run& run, const Choice& wanted, ClientId client, std::size_t last_step) {
  while (run.find(wanted) == nullptr && run.schedule().size() < last_step) {
    const auto message = std::ranges::find_if(run.options(), [&](const Option& option) {
      return option.choice.thread.client == client && is_message(option.choice.move) &&
             run.earliest(option) == run.now();
    });
    if (message == run.options().end()) return;
    run.take(message->choice, run.now());
  }
}

}  // namespace

bool serves_request(const Run& run) {
  const auto slots = static_cast<std::size_t>(run.world().scenario().threads);
  return run.world().any_client([&](const ClientView& client) {
    return client.any_slot(
        [&](std::size_t slot) { return slot < slots && client.wait_of(slot) != Wait::nothing; });
  });
}

int follow(Run& run, const Schedule& schedule, std::optional<Property> goal) {
  const std::size_t last_step = run.schedule().size() + schedule.size() + kMostExtraSteps;
  int skipped = 0;
  for (const TimedChoice& step : schedule) {
    if (reached(run, goal)) break;
    skipped += take_if_open(run, step, goal, last_step) ? 0 : 1;
  }
  return skipped;
}

void follow_polling(Run& run, const Schedule& schedule, std::optional<Property> goal) {
  constexpr std::size_t kMostPollingSteps = 50'000;
  const std::size_t last_step = schedule.size() + kMostPollingSteps;
  for (const TimedChoice& step : schedule) {
    if (!reached(run, goal)) poll_until(run, step.at, last_step);
    if (reached(run, goal)) return;
    take_if_open(run, step, goal, last_step);
  }
}

int follow_loosely(Run& run, const Schedule& schedule, std::optional<Property> goal) {
  const std::size_t last_step = run.schedule().size() + schedule.size() + kMostExtraSteps;
  int skipped = 0;
  for (const TimedChoice& step : schedule) {
    const Move move = step.choice.move;
    if (move == Move::slow_work || move == Move::raise || move == Move::finish_work || move == Move::wake) {
      hurry(run, step.choice, step.choice.thread.client, last_step);
    }
    if (reached(run, goal)) break;
    skipped += take_if_open(run, step, goal, last_step) ? 0 : 1;
  }
  return skipped;
}

void wind_down(Run& run) {
  const auto is_next = [](const Option& option) {
    const Move move = option.choice.move;
    return (is_thread_move(move) && move != Move::arrive) || carries_on_fault(option);
  };
  // Messages go first, so that a client that was about to take the lock does so before the holder leaves.
  const auto order = [&](const Option& option) {
    return std::tuple(!is_next(option), run.earliest(option), !is_message(option.choice.move));
  };
  for (std::size_t step = 0; step < kMostExtraSteps && serves_request(run); ++step) {
    const auto next = std::ranges::min_element(run.options(), {}, order);
    if (next == run.options().end() || !is_next(*next)) return;
    run.take(next->choice, run.earliest(*next));
  }
}

}  // namespace locklab
