#include "sim/random/random_run.hpp"

#include <algorithm>

#include "sim/run/confirm.hpp"
#include "sim/run/follow.hpp"

namespace locklab {
namespace {

// Reads the tape round and round, stirring it anew each time.
class Numbers {
 public:
  explicit Numbers(const Tape& tape, std::size_t start = 0)
      : tape_(tape),
        place_(tape.empty() ? 0 : start % tape.size()),
        round_(tape.empty() ? 0 : start / tape.size()) {}

  [[gnu::always_inline]] std::uint64_t next() {
    if (tape_.empty()) return 0;
    std::uint64_t bits = tape_[place_] * (2 * round_ + 1) * 0x9E3779B97F4A7C15U;
    if (++place_ == tape_.size()) {
      place_ = 0;
      ++round_;
    }
    bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
    return bits ^ (bits >> 32U);
  }
  [[gnu::always_inline]] std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(next() % static_cast<std::uint64_t>(bound));
  }
  [[gnu::always_inline]] bool one_in(int odds) { return below(odds) == odds - 1; }
  template <class Item>
  Item among(const std::vector<Item>& items) {
    return items[below(std::ssize(items))];
  }
  // One of those that pass the test, or null if none does.
  template <class Items>
  const typename Items::value_type* among(const Items& items, const auto& test) {
    const std::int64_t count = std::ranges::count_if(items, test);
    if (count == 0) return nullptr;
    std::int64_t left = below(count);
    return &*std::ranges::find_if(items, [&](const auto& item) { return test(item) && left-- == 0; });
  }
  Millis up_to(Millis longest) { return Millis{below(longest.count() + 1)}; }

  // The ends of a range are where designs go wrong.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    const std::uint64_t width = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    constexpr std::uint64_t kWidestRangeWithEnds = 1 << 20;  // wider ones are meant to be unique
    if (width < kWidestRangeWithEnds && one_in(3)) return one_in(2) ? high : low;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) +
                                     (width + 1 == 0 ? next() : next() % (width + 1)));
  }

 private:
  const Tape& tape_;
  std::size_t place_;
  std::size_t round_;
};

constexpr std::int64_t kFirstRank = -64;

// When an open choice is to be taken: at a time, or as soon as so many choices have been made.
struct Plan {
  Choice choice;
  Instant at = Instant::max();
  std::size_t step = SIZE_MAX;
  std::int64_t rank = 0;  // decides among plans for one instant
  std::size_t place = 0;  // where its option is likely to be
};

// A fault that is under way is planned like a thread. One that begins is struck at its step.
enum class Planned : std::uint8_t { never, sometimes, always };
constexpr auto kPlanned = [] {
  std::array<Planned, kMoveForms.size()> planned{};
  for (std::size_t place = 0; place < planned.size(); ++place) {
    const Option option{{static_cast<Move>(place)}};
    const Move move = option.choice.move;
    // Only a restart that has a deadline carries on a fault.
    if (form_of(move).may_widen || move == Move::restart) planned[place] = Planned::sometimes;
    if (is_thread_move(move) || carries_on_fault(option) || is_optional(option) ||
        form_of(move).follows_fault)
      planned[place] = Planned::always;
  }
  return planned;
}();

// A design that compares its clock with a threshold is most likely wrong where it only just passes. So in
// some runs one client goes first, and a fault holds it up until just then. Once inside it is as slow as can
// be, and its rivals come as soon as its keys have expired.
struct Aim {
  std::size_t slow_from = SIZE_MAX;  // the step from which it is slow even before that
  std::optional<ClientId> holder;
  bool has_entered = false;
};

class Player {
 public:
  Player(Run& run, const Tape& tape)
      : run_(run),
        scenario_(run.scenario()),
        numbers_(tape),
        request_steps_(8 + 4 * scenario_.nodes),
        most_steps_(std::size_t{400} * scenario_.nodes + std::size_t{40} * request_steps_ * requests_) {
    plans_.reserve(2 * kMaxClients);
    plan_numbers_.resize(2 * kMaxClients);
    run.roll_with([this](std::int64_t low, std::int64_t high) { return numbers_.between(low, high); });
    // A server that goes the same way every time can keep a waiter out, as one that goes at random cannot.
    if (Numbers(tape, tape.size()).one_in(2)) run.pick_usual(Run::Usual::by_default);
  }

  Played play(Properties awaited, bool hastens) {
    if (numbers_.one_in(scenario_.properties == Properties{Property::no_progress} ? 1 : 16) &&
        run_.find({Move::take_turns}) != nullptr) {
      run_.take({Move::take_turns}, run_.now());
    }
    // Each run has a temper of its own: how clients crowd, and whether messages are slow.
    crowding_ = numbers_.below(4);
    slow_messages_ = numbers_.below(3);
    if (!scenario_.durations.empty() && !numbers_.one_in(4)) scale_ = numbers_.among(scenario_.durations);
    // A watchdog may give up only after many renewals.
    if (numbers_.one_in(16)) scale_ *= 2 + numbers_.below(15);
    // Only a loop that is gone through turn by turn can run out of tries.
    skips_polls_ = !numbers_.one_in(48);
    tests_recovery_early_ = scenario_.recovery && numbers_.one_in(3);
    if (!scenario_.thresholds.empty() && numbers_.one_in(4))
      aim_ = {.slow_from =
                  numbers_.one_in(2) ? SIZE_MAX : static_cast<std::size_t>(numbers_.below(request_steps_))};
    plan_fault();
    plan_drift();
    // Rivals keep each other out for ever only at a steady pace, so some runs are left to one early.
    const bool only_stuck = scenario_.properties == Properties{Property::stuck};
    const std::size_t last_step =
        scenario_.properties.has(Property::stuck) && numbers_.one_in(only_stuck ? 4 : 16)
            ? 1 + numbers_.below(request_steps_)
            : most_steps_;
    while (run_.schedule().size() < last_step && take_next()) {
    }
    Played played{.cut = run_.schedule().size() >= most_steps_};
    if (run_.find({Move::recovery}) != nullptr && numbers_.one_in(2)) await_recovery();
    if (run_.find({Move::newcomer}) != nullptr) run_.take({Move::newcomer}, run_.now());
    const Phase phase = run_.phase();
    if (phase > Phase::open && phase != Phase::served &&
        awaited.has(run_.awaited().value_or(Property::stuck)))
      played.unserved = wait_out(hastens);
    return played;
  }

 private:
  int& sleeps_of(ThreadId thread) {
    const std::size_t place = std::size_t{thread.slot} * (kMaxClients + 1) + index(thread.client);
    if (sleeps_.size() <= place) sleeps_.resize(place + kMaxClients + 1);
    return sleeps_[place];
  }

  void await_recovery() { follow(run_, {{run_.now(), {Move::recovery}}}, std::nullopt); }

  // Most runs soon serve whoever waits. Only the others need the search for a loop.
  std::optional<Suspect> wait_out(bool hastens) {
    const std::vector<Millis> gaps = newcomer_gaps(scenario_);
    const Pace pace{.slow_calls = numbers_.one_in(3),
                    .slow_replies = numbers_.one_in(3),
                    .slow_work = numbers_.one_in(2),
                    .alternate = !numbers_.one_in(3),
                    .gap = gaps[numbers_.one_in(2) ? 0 : numbers_.below(std::ssize(gaps))],
                    .draws = numbers_.one_in(2) ? Pace::Draws::lowest : Pace::Draws::highest};
    Pace hasty = pace;
    hasty.draws = Pace::Draws::varied;
    hasty.hastens = run_.awaited() && hastens;
    const auto decided = static_cast<std::ptrdiff_t>(run_.schedule().size());
    Pacer pacer(run_, hasty);
    for (int step = 0; step < 24 * request_steps_ && pacer.step(); ++step) {
    }
    const std::optional<Property> awaited = run_.awaited();
    if (!awaited || run_.violated().has(*awaited)) return std::nullopt;
    return Suspect{{run_.schedule().begin(), run_.schedule().begin() + decided}, pace, kShortLassoSearch};
  }

  // Mostly a multiple of a third of the run's scale, give or take a little, since that is where the edges
  // are.
  Millis gap(int most_thirds) {
    const std::int64_t style = numbers_.below(8);
    if (style == 7) return numbers_.up_to(scale_ * most_thirds / 3);
    if (style == 6) return until_expiry();
    const Millis thirds = scale_ * numbers_.below(most_thirds + 1) / 3;
    return style < 3 ? thirds : std::max(Millis{0}, thirds + jitter());
  }

  Millis jitter() {
    const Millis widest = std::max(Millis{1}, 2 * scenario_.latency);
    return numbers_.up_to(2 * widest) - widest;
  }

  // A design may choose TTLs that have nothing to do with the lease.
  Millis until_expiry() {
    const auto expiries = run_.key_expiries(static_cast<NodeId>(numbers_.below(scenario_.nodes)));
    if (expiries.empty()) return Millis{0};
    const std::optional<Moment> expires = expiries[numbers_.below(std::ssize(expiries))];
    if (!expires) return Millis{0};
    const Millis left = KnownTimeline::instant(*expires) - run_.now();
    return std::max(Millis{0}, left + Millis{1} + (numbers_.one_in(2) ? jitter() : Millis{0}));
  }

  Millis within(Millis longest) {
    switch (numbers_.below(5)) {
      case 0:
        return Millis{0};
      case 1:
        return std::min(longest, gap(3));
      case 2:
        return numbers_.up_to(longest);
      default:
        return longest;
    }
  }

  // In place, since to copy a Plan just after it was made stalls the processor.
  void make_plan(const Option& option, Plan& plan) {
    plan = {.choice = option.choice, .at = run_.earliest(option), .rank = numbers_.below(8)};
    const Move move = option.choice.move;
    if (aim_ && plan_aimed(option, *aim_, plan)) return;
    if (is_message(move) && !option.latest) {
      plan_delayed(plan);
    } else if (option.latest) {
      const Millis slack = KnownTimeline::instant(*option.latest) - plan.at;
      if (!is_message(move)) {
        plan.at += within(slack);
      } else if (slack > Millis{0} && slow_messages_ > 0) {
        plan.at += slow_messages_ == 2 && !numbers_.one_in(8) ? slack : within(slack);
      }
    } else if (move == Move::arrive) {
      plan_arrival(plan);
    } else if (move == Move::wake) {
      plan_poll(plan);
    } else if (move == Move::finish_work && numbers_.one_in(3)) {
      plan_overrun(plan);
    } else if (is_optional(option)) {
      plan_optional(plan);
    } else if (move == Move::partition && numbers_.one_in(2)) {
      plan.step = run_.schedule().size() + numbers_.below(3);
      plan.at += scale_;
    } else {
      plan_late(plan, move == Move::finish_work ? 4 : 7);
    }
  }

  // Gives false for a choice that is planned as in any other run.
  bool plan_aimed(const Option& option, Aim& aim, Plan& plan) {
    const Move move = option.choice.move;
    const ClientId client = option.choice.thread.client;
    if (move == Move::arrive && !option.latest) {
      sleeps_of(option.choice.thread) = 0;
      if (aim.holder) plan.at += scenario_.thresholds.back() + gap(6);
      aim.holder = aim.holder.value_or(client);
      return true;
    }
    if (option.latest && (is_message(move) || move == Move::finish_work)) {
      if (client != aim.holder) plan.rank = kFirstRank;
      if (client == aim.holder && (aim.has_entered || run_.schedule().size() >= aim.slow_from))
        plan.at = KnownTimeline::instant(*option.latest);
      return true;
    }
    const bool is_held_up =
        move == Move::resume || move == Move::heal || is_message(move) || move == Move::finish_work;
    return is_held_up && !option.latest && plan_at_threshold(client, plan);
  }

  // Counted from when the client's attempt began, or from some later step.
  bool plan_at_threshold(ClientId client, Plan& plan) {
    const bool from_any_step = numbers_.one_in(2);
    std::vector<Instant> origins;
    for (const TimedChoice& step : run_.schedule()) {
      const Move made = step.choice.move;
      if (!is_thread_move(made) || step.choice.thread.client != client) continue;
      if (made == Move::arrive || made == Move::wake) origins.clear();
      if (origins.empty() || from_any_step) origins.push_back(step.at);
    }
    if (origins.empty()) return false;
    // The clock may be read only some messages later.
    const Millis early =
        numbers_.one_in(4) ? numbers_.up_to(2 * scenario_.nodes * scenario_.latency) : Millis{0};
    const Instant origin = numbers_.among(origins);
    const Millis threshold = numbers_.among(scenario_.thresholds);
    const Instant edge = origin + threshold + numbers_.up_to(Millis{2}) - Millis{1} - early;
    if (edge < plan.at) return false;
    plan.at = edge;
    return true;
  }

  void call_rivals_once_inside(Aim& aim) {
    if (aim.has_entered || !aim.holder || !run_.holds_lock(*aim.holder)) return;
    aim.has_entered = true;
    for (Plan& rival : plans_) {
      if (rival.choice.move == Move::arrive)
        rival = {.choice = rival.choice, .at = run_.now() + until_expiry(), .rank = kFirstRank};
    }
  }

  // A request that polls skips whole turns of its loop, up to when something else happens.
  void plan_poll(Plan& plan) {
    constexpr int kExactSleeps = 3;
    const Millis period = plan.at - run_.now();
    const int sleeps = ++sleeps_of(plan.choice.thread);
    if (sleeps <= std::max(kExactSleeps, scenario_.attempts - 1) || period == Millis{0} || !skips_polls_)
      return;
    Instant next = numbers_.one_in(4) ? plan.at + gap(3) : Instant::max();
    if (const Millis left = until_expiry(); left > Millis{0}) next = std::min(next, run_.now() + left);
    for (const Plan& other : plans_) {
      const bool polls = other.choice.move == Move::wake && other.choice.thread.slot < scenario_.threads;
      if (!polls && other.choice != plan.choice) next = std::min(next, other.at);
    }
    if (next == Instant::max()) next = plan.at + scale_;
    if (next > plan.at) plan.at += ((next - plan.at) / period + (numbers_.one_in(3) ? 0 : 1)) * period;
  }

  // Slow work that ends just before its key does makes release race with the next to come.
  void plan_overrun(Plan& plan) {
    const Instant expiry = run_.now() + until_expiry();
    plan.at = std::max(plan.at, expiry - numbers_.up_to(Millis{1} + request_steps_ / 2 * scenario_.latency));
    for (Plan& rival : plans_) {
      if (rival.choice.move == Move::arrive && !numbers_.one_in(4))
        rival = {
            .choice = rival.choice, .at = std::max(run_.now(), expiry - abs(jitter())), .rank = rival.rank};
    }
  }

  // As soon as it can, some time later, or never.
  void plan_optional(Plan& plan) {
    if (numbers_.one_in(2)) {
      plan.rank -= 4;
    } else if (numbers_.one_in(2)) {
      plan_late(plan, 3);
    } else {
      plan.at = Instant::max();
    }
  }

  // It comes in time, or not before its caller has given up.
  void plan_delayed(Plan& plan) {
    if (numbers_.one_in(4)) {
      // Just enough to use up what the lease leaves beside the work.
      plan.at += std::clamp(scale_ - scenario_.work + abs(jitter()), Millis{0}, scenario_.timeout);
    } else if (numbers_.one_in(2)) {
      plan.at += within(scenario_.timeout);
    } else {
      plan.at += scenario_.timeout + Millis{1};
    }
  }

  void plan_arrival(Plan& plan) {
    sleeps_of(plan.choice.thread) = 0;
    if (numbers_.below(4) < crowding_) {
      plan_late(plan, 3 * (2 + scenario_.budget));
    } else if (numbers_.one_in(2)) {
      plan.at += gap(6);
    }
  }

  // Counting steps lands a choice inside another client's race, which no guess at the time would.
  void plan_late(Plan& plan, int most_thirds) {
    if (numbers_.one_in(2)) {
      plan.at += gap(most_thirds);
    } else {
      plan.step = run_.schedule().size() + numbers_.below(2 * request_steps_);
      plan.at += scale_ * (2 + scenario_.budget) + gap(3);
    }
  }

  void plan_fault() {
    fault_step_ = SIZE_MAX;
    if (!run_.has_faults_left() || numbers_.below(12) == 0) return;
    const int requests_before = aim_ ? 1 : 1 + static_cast<int>(numbers_.below(requests_));
    fault_step_ = run_.schedule().size() + numbers_.below(request_steps_ * requests_before + 1);
    fault_ = *numbers_.among(kFaults, [&](Fault kind) { return scenario_.faults.has(kind); });
  }

  // A rate error can strike only at the start.
  void plan_drift() {
    const bool of_clock = fault_ == Fault::client_clock || fault_ == Fault::server_clock;
    if (scenario_.drift == Drift{} || !of_clock || fault_step_ == SIZE_MAX) return;
    if (scenario_.jumps.empty() || numbers_.one_in(2)) fault_step_ = 0;
  }

  [[nodiscard]] bool is_planned(const Option& option) const {
    const Planned when = kPlanned[static_cast<std::size_t>(option.choice.move)];
    return when == Planned::always ||
           (when == Planned::sometimes && (carries_on_fault(option) || run_.widens_fault(option)));
  }

  const Option* option_of(Plan& plan) const {
    const std::vector<Option>& options = run_.options();
    if (plan.place < options.size() && options[plan.place].choice == plan.choice) return &options[plan.place];
    const Option* option = run_.find(plan.choice);
    if (option != nullptr) plan.place = option - options.data();
    return option;
  }

  void update_plans() {
    const std::vector<Option>& options = run_.options();
    if (plan_numbers_.size() < options.size()) plan_numbers_.resize(options.size());
    std::uint32_t kept = 0;
    for (Plan& plan : plans_) {
      const Option* option = option_of(plan);
      if (option == nullptr || !is_planned(*option)) continue;
      plan_numbers_[plan.place] = kept + 1;
      if (&plan != &plans_[kept]) plans_[kept] = plan;
      ++kept;
    }
    plans_.erase(plans_.begin() + kept, plans_.end());
    for (std::size_t place = 0; place < options.size(); ++place) {
      const Option& option = options[place];
      if (!is_planned(option)) continue;
      const std::uint32_t number = std::exchange(plan_numbers_[place], 0);
      Plan& plan = number == 0 ? plans_.emplace_back() : plans_[number - 1];
      if (number == 0 || plan.at < run_.earliest(option) ||
          (option.latest && plan.at > KnownTimeline::instant(*option.latest))) {
        make_plan(option, plan);
      } else if (plan.step <= run_.schedule().size()) {
        plan = {.choice = option.choice, .at = run_.earliest(option), .rank = numbers_.below(8) - 4};
      }
      plan.place = place;
    }
  }

  // Background threads, and requests that poll in vain, do not keep a run going once they have had time to do
  // their harm.
  bool is_over() {
    constexpr int kPollsInVain = 8;
    const auto concerns_request = [&](const Plan& plan) {
      if (!is_thread_move(plan.choice.move)) return !form_of(plan.choice.move).optional;
      const bool in_vain =
          skips_polls_ && sleeps_of(plan.choice.thread) > scenario_.attempts + kPollsInVain * requests_;
      return plan.choice.thread.slot < scenario_.threads && !in_vain;
    };
    if (std::ranges::any_of(plans_, concerns_request)) background_steps_ = 0;
    return plans_.empty() || ++background_steps_ > 8 * request_steps_;
  }

  bool strike(Instant next_plan) {
    const Option* struck = numbers_.among(run_.options(), [&](const Option& option) {
      return fault_of(option.choice.move) == fault_ && !is_planned(option);
    });
    if (struck == nullptr) return false;
    const Choice target = struck->choice;
    take({target, run_.now() + (numbers_.one_in(3) ? within(next_plan - run_.now()) : Millis{0})});
    if (form_of(target.move).thread) {
      std::erase_if(plans_, [&](const Plan& plan) {
        return is_thread_move(plan.choice.move) && plan.choice.thread == target.thread;
      });
    }
    // A fault matters most if somebody comes straight after it.
    for (Plan& plan : plans_) {
      const bool can_hurry = plan.choice.move == Move::arrive || plan.choice.move == Move::wake;
      if (can_hurry && !aim_ && numbers_.one_in(4)) plan.step = run_.schedule().size() + numbers_.below(3);
    }
    plan_fault();
    return true;
  }

  bool take_next() {
    if (aim_) call_rivals_once_inside(*aim_);
    update_plans();
    if (is_over()) return false;
    const auto next =
        std::ranges::min_element(plans_, {}, [](const Plan& plan) { return std::pair(plan.at, plan.rank); });
    const Plan plan = *next;
    if (plan.at == Instant::max()) return false;
    // A client that asks again and again with no sleep would otherwise stop the clock.
    steps_at_one_time_ = plan.at == run_.now() ? steps_at_one_time_ + 1 : 0;
    if (steps_at_one_time_ > 2 * request_steps_ * requests_) {
      slow_messages_ = 2;
      aim_.reset();
    }
    if (run_.schedule().size() >= fault_step_ && strike(plan.at)) return true;
    if (const Option* test = tests_recovery_early_ ? run_.find({Move::recovery}) : nullptr;
        test != nullptr && run_.earliest(*test) <= plan.at && fault_step_ == SIZE_MAX &&
        !numbers_.one_in(4)) {
      run_.take(test->choice, run_.earliest(*test));
      return false;
    }
    plans_.erase(next);
    // A thread that keeps moving must not starve those that wait for the same instant.
    for (Plan& passed_over : plans_)
      passed_over.rank -= passed_over.at == plan.at && numbers_.one_in(4) ? 1 : 0;
    take(plan);
    return true;
  }

  void take(Plan plan) {
    if (scenario_.properties.has(Property::invariant)) look_at_expiries(plan.at);
    const Option* option = option_of(plan);
    if (option == nullptr) broken("only an open choice is planned");
    run_.take_option(*option, plan.at);
  }

  // An invariant may fail between two steps, when a key expires.
  void look_at_expiries(Instant until) {
    for (const Instant last : run_.key_expiries()) {
      const Instant at = last + Millis{1};
      if (at > run_.now() && at <= until && run_.allows({Move::look}, at)) run_.take({Move::look}, at);
    }
  }

  Run& run_;
  const Scenario& scenario_;
  Numbers numbers_;
  int requests_ = scenario_.requests();
  int request_steps_;  // about how many choices one request takes
  std::size_t most_steps_;
  Millis scale_ = scenario_.lease;  // the lease, or some duration of the design's own
  bool skips_polls_ = false;
  std::optional<Aim> aim_;
  bool tests_recovery_early_ = false;
  std::vector<int> sleeps_;  // of each request so far, by its thread
  std::int64_t crowding_ = 0;
  std::int64_t slow_messages_ = 0;
  std::vector<Plan> plans_;
  std::vector<std::uint32_t> plan_numbers_;  // of each option, from 1, while plans are updated
  Fault fault_{};
  std::size_t fault_step_ = SIZE_MAX;
  int background_steps_ = 0;
  int steps_at_one_time_ = 0;
};

}  // namespace

Run::Dice setup_dice(const Tape& tape) {
  constexpr std::size_t kFarAlong = 1 << 20;  // so that these numbers are not those of the run
  return [numbers = Numbers(tape, kFarAlong)](std::int64_t low, std::int64_t high) mutable {
    return numbers.between(low, high);
  };
}

Played play(Run& run, const Tape& tape, Properties awaited, bool hastens) {
  Player player(run, tape);
  Played played = player.play(awaited, hastens);
  run.roll_with({});
  return played;
}

}  // namespace locklab
