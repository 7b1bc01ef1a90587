// Which choices are open in a world, and when.
#include "model/world/faults.hpp"

namespace locklab {
namespace {

Move move_after(Wait wait) {
  switch (wait) {
    case Wait::sending:
    case Wait::blocked:
      return Move::execute;
    case Wait::receiving:
      return Move::receive;
    case Wait::request_delayed:
    case Wait::reply_delayed:
    case Wait::lost:
      return Move::time_out;
    case Wait::sleeping:
    case Wait::dozing:
      return Move::wake;
    case Wait::working:
    case Wait::working_slowly:
      return Move::finish_work;
    case Wait::nothing:
    case Wait::sibling:
    case Wait::blocked_for_ever:
      break;
  }
  broken("only a wait with a time ends by a choice of its own");
}

// One who waits already tests the lock as well as a newcomer would. And newcomers come one at a time, so the
// last one's threads must have ended, unless they never will.
// In a view they also wait for its client, which has to show that it ends.
bool admits_newcomer(const State& state, const Approximation& approximation) {
  if (state.has_outsiders(approximation)) return !state.any_process(Trait::running);
  const auto is_over = [](const Thread& thread) {
    return !thread.alive() || thread.wait == Wait::sibling || thread.wait == Wait::blocked_for_ever;
  };
  return !state.any_process(Trait::wants_lock) &&
         (state.newcomer.steps_left_over == kMostStepsLeftOver ||
          std::ranges::all_of(state.process(state.last_client()).threads, is_over));
}

void list_tests(const Listing& listing) {
  const auto& [state, scenario, options, programs, approximation] = listing;
  const Properties asked = scenario.properties;
  if (state.phase == Phase::fresh && asked.has(Property::no_progress)) offer(options, {Move::take_turns});
  if (!asked.has(Property::stuck) || !state.calm()) return;
  offer(options, {Move::newcomer});
  // To lose a race with a rival is not to find the lock blocked.
  if (scenario.recovery && state.monitors().stuck.recovered_at && !state.any_process(Trait::racing))
    offer(options, {Move::recovery}).earliest = state.monitors().stuck.recovered_at;
}

void list_thread(const Listing& listing, ThreadId id) {
  const auto& [state, scenario, options, programs, approximation] = listing;
  const Process& process = state.process(id.client);
  const Thread& thread = process.threads[id.slot];
  if (!thread.alive()) {
    if (thread.rounds_left == 0 || process.paused || (state.phase == Phase::turns && !state.next_turn))
      return;
    if (state.phase != Phase::aftermath || admits_newcomer(state, approximation))
      offer(options, {Move::arrive, id}).latest = state.next_turn;
    return;
  }
  if (state.faults_left > 0) list_cancel(listing, id);
  if (thread.wait == Wait::sending && state.has_earlier_call(id)) return;
  // A delayed message may come at any time, until the option to time out must be taken.
  if (thread.wait == Wait::request_delayed) offer(options, {Move::execute, id}).latest = thread.fault_ends;
  if (thread.wait == Wait::reply_delayed && !process.paused)
    offer(options, {Move::receive, id}).latest = thread.fault_ends;
  const Timing timing = timing_of(thread, process.paused);
  if (timing == Timing::none || timing == Timing::compared) return;
  Option& option = offer(options, {move_after(thread.wait), id});
  if (timing != Timing::deadline) option.earliest = thread.due;
  option.latest = timing != Timing::not_before ? std::optional(thread.due) : thread.fault_ends;
  if (state.faults_left == 0 && process.cut_off == 0) return;
  list_work_faults(listing, id);
  list_call_faults(listing, id);
}

void list_steps(const Listing& listing, Part part) {
  const State& state = listing.state;
  if (is_process(part)) {
    for (std::size_t slot = 0; slot < state.process(client_in(part)).threads.size(); ++slot)
      list_thread(listing, {client_in(part), static_cast<std::uint8_t>(slot)});
  } else if (is_server(part)) {
    state.servers.visit(server_in(part),
                        [&](const auto& it) { it.list_timers(server_in(part), listing.options); });
    if (listing.approximation.strangers && is_redis(server_in(part)))
      offer(listing.options, {.move = Move::stranger, .node = server_in(part)});
  } else if (state.phase == Phase::recovery) {
    if (const auto& until = state.monitors().stuck.rivals_until)
      listing.options.push_back({{Move::look}, until, until});
  }
}

void list_faults_and_tests(const Listing& listing, Part part) {
  if (is_process(part)) return list_client_faults(listing, client_in(part));
  if (is_server(part)) return list_server_faults(listing, server_in(part));
  for (const RequestInFlight& late : listing.state.in_flight)
    offer(listing.options, {.move = Move::deliver, .message = late.message}).latest =
        late.due ? late.due : late.fault_ends;
  if (listing.scenario.properties.has(Property::invariant)) offer(listing.options, {Move::look});
  list_tests(listing);
}

}  // namespace

void World::list(Stage stage, Part part, std::vector<Option>& options) const {
  const Listing listing{state_, scenario(), options, context_->programs, context_->approximation};
  if (stage == Stage::steps && state_.phase != Phase::served) list_steps(listing, part);
  if (stage == Stage::faults && state_.phase <= Phase::open) list_faults_and_tests(listing, part);
}

// A run at known times lists them after every step.
[[gnu::flatten]] void World::enabled(std::vector<Option>& options) const {
  options.clear();
  if (state_.phase == Phase::served) return;
  const Listing listing{state_, scenario(), options, context_->programs, context_->approximation};
  each_lister(state_.clients(), [&](Part part) { list_steps(listing, part); });
  if (state_.phase <= Phase::open)
    each_lister(state_.clients(), [&](Part part) { list_faults_and_tests(listing, part); });
}

}  // namespace locklab
