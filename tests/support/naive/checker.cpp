#include "tests/support/naive/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "model/world/world.hpp"
#include "tests/support/naive/loops.hpp"
#include "tests/support/naive/state_key.hpp"
#include "tests/support/state_of.hpp"

namespace locklab::testing::naive {
namespace {

bool is_open_at(const Option& option, Instant now) {
  return !option.earliest || KnownTimeline::instant(*option.earliest) <= now;
}

bool lets_time_pass(const Option& option, Instant now) {
  return !option.latest || KnownTimeline::instant(*option.latest) > now;
}

// Of the scenario's own clients. What a newcomer does before it is refused is no progress.
bool has_holder_at_work(const State& state, int clients) {
  return std::ranges::any_of(state.monitors().double_hold.holds, [&](const Hold& hold) {
    const auto works_for_it = [&](const Thread& thread) {
      return thread.wait == Wait::working && thread.request == hold.holder.serial;
    };
    return std::cmp_less(index(hold.holder.client), clients) &&
           std::ranges::any_of(state.processes()[index(hold.holder.client)].threads, works_for_it);
  });
}

// Each of the scenario's requests has ended, or hangs with nothing left that could wake it.
bool is_ready_for_newcomers(const State& state, const Scenario& scenario) {
  const auto clients = state.processes().first(scenario.clients);
  const auto is_idle = [&](const Process& it) {
    return std::ranges::none_of(
        std::span(it.threads).first(std::min<std::size_t>(it.threads.size(), scenario.threads)),
        &Thread::alive);
  };
  const auto is_still = [](const Thread& thread) { return timing_of(thread, false) == Timing::none; };
  return std::ranges::all_of(clients, is_idle) || std::ranges::all_of(clients, [&](const Process& it) {
           return std::ranges::all_of(it.threads, is_still);
         });
}

class Search {
 public:
  Search(const Design& design, const Scenario& scenario, Sensitivity sensitivity, Newcomers newcomers)
      : newcomers_(newcomers),
        processes_(design, scenario, time_, !sensitivity.reads_tokens),
        context_(design, processes_, scenario, {}),
        keys_(design, scenario, sensitivity, processes_) {}

  Outcome run(std::size_t most_states) {
    constexpr std::size_t kStatesForOneLuaStep = 16;  // what it costs
    do {
      World first(context_, time_);
      outcome_.complete = outcome_.complete && !time_.sampled();
      reach(std::move(first), {kNoState, {time_.at(), {Move::setup}, time_.values()}});
    } while (time_.again());
    for (std::uint32_t next = 0; !frontier_.empty(); ++next) {
      if (visits_.size() + kStatesForOneLuaStep * processes_.steps_run() > most_states) break;
      expand(next, frontier_.front());
      frontier_.pop_front();
    }
    outcome_.complete = outcome_.complete && frontier_.empty();
    outcome_.states = visits_.size();
    judge_loops();
    return std::move(outcome_);
  }

 private:
  static constexpr std::uint32_t kNoState = UINT32_MAX;

  // How a state was first reached. A tick counts as Move::look.
  struct Arrival {
    std::uint32_t from = kNoState;
    TimedChoice by;
  };

  struct Visit {
    Arrival arrival;
    Phase phase{};
    bool holder_at_work = false;
    std::vector<ThreadId> waiting;
  };

  // One choice or tick in a test of liveness, with all that a design's draws can make of it.
  struct Step {
    Edge edge;
    Deeds deeds;
    bool by_newcomer = false;
    bool sampled = false;
  };

  std::uint32_t reach(World&& world, Arrival arrival) {
    const State& state = StateOf::world(world);
    const auto [known, is_new] = numbers_.try_emplace(keys_.key_of(state, arrival.by.at), visits_.size());
    if (!is_new) return known->second;
    Visit& visit = visits_.emplace_back(std::move(arrival), state.phase,
                                        has_holder_at_work(state, context_.scenario.clients));
    for (std::size_t client = 0; client < state.clients(); ++client) {
      for (const int slot : processes_.outline(state.processes()[client].program).waiting)
        visit.waiting.push_back({static_cast<ClientId>(client), static_cast<std::uint8_t>(slot)});
    }
    frontier_.push_back(std::move(world));
    return known->second;
  }

  void expand(std::uint32_t number, const World& world) {
    const Instant now = visits_[number].arrival.by.at;
    if (world.phase() == Phase::served) return;
    world.enabled(options_);
    for (const Option& option : options_) {
      const bool must_wait = newcomers_ == Newcomers::late && option.choice.move == Move::arrive &&
                             is_newcomer(option.choice.thread);
      if (is_open_at(option, now) &&
          (!must_wait || is_ready_for_newcomers(StateOf::world(world), context_.scenario)))
        take(number, world, option.choice);
    }
    if (!std::ranges::all_of(options_, [&](const Option& option) { return lets_time_pass(option, now); }))
      return;
    const std::uint32_t later = reach(World(world), {number, {now + Millis{1}, {Move::look}}});
    note({.edge = {.from = number, .to = {later}, .ticks = true}});
  }

  void take(std::uint32_t from, const World& world, const Choice& choice) {
    std::map<std::vector<std::int64_t>, Step> steps;  // by what the world, and not the design, has drawn
    time_.move_to(visits_[from].arrival.by.at);
    do {
      World next = world;
      processes_.take_deeds();
      const Properties violated = next.apply(choice, time_);
      const Arrival arrival{from, {time_.at(), choice, time_.values()}};
      for (const Property property : kProperties) {
        if (violated.has(property) && !outcome_.violations.contains(property))
          outcome_.violations[property] = run_text(arrival);
      }
      Step& step = steps[time_.unfair_values()];
      step.edge.from = from;
      step.edge.to.push_back(reach(std::move(next), arrival));
      step.deeds |= processes_.take_deeds();
      step.by_newcomer = is_newcomer(choice.thread);
      step.sampled = step.sampled || time_.sampled();
    } while (time_.again());
    for (auto& [drawn, step] : steps) note(std::move(step));
  }

  // A value that was not tried might have left a loop.
  void note(Step step) {
    const Phase phase = visits_[step.edge.from].phase;
    if (step.sampled) {
      outcome_.complete = false;
    } else if (phase == Phase::turns || phase == Phase::aftermath) {
      steps_.push_back(std::move(step));
    }
  }

  void judge_loops() {
    const auto always = [](const Step&) { return true; };
    const auto is_idle = [&](const Step& step) {
      const Visit& from = visits_[step.edge.from];
      return from.phase == Phase::aftermath && !from.holder_at_work &&
             (step.by_newcomer || !step.deeds.completion);
    };
    find_loop(
        Property::no_progress,
        [&](const Step& step) { return visits_[step.edge.from].phase == Phase::turns; }, always);
    find_loop(Property::stuck, is_idle,
              [](const Step& step) { return step.by_newcomer && step.deeds.refusal; });
    std::set<ThreadId> waiters;
    for (const Visit& visit : visits_) waiters.insert(visit.waiting.begin(), visit.waiting.end());
    for (const ThreadId waiter : waiters) {
      const auto keeps_waiting = [&](const Step& step) {
        return is_idle(step) && std::ranges::count(visits_[step.edge.from].waiting, waiter) > 0;
      };
      find_loop(Property::stuck, keeps_waiting, always);
    }
  }

  template <class Allowed, class Needed>
  void find_loop(Property property, const Allowed& is_allowed, const Needed& is_needed) {
    if (outcome_.violations.contains(property)) return;
    std::vector<Edge> edges;
    for (const Step& step : steps_) {
      if (is_allowed(step)) edges.emplace_back(step.edge).needed = is_needed(step);
    }
    const std::vector<std::uint32_t> loop = fair_loop(visits_.size(), std::move(edges));
    if (!loop.empty()) {
      outcome_.violations[property] =
          fmt::format("{}and then a loop of {} states", run_text(visits_[loop.front()].arrival), loop.size());
    }
  }

  [[nodiscard]] std::string run_text(const Arrival& last) const {
    std::string text;
    for (const Arrival* at = &last; at != nullptr;
         at = at->from == kNoState ? nullptr : &visits_[at->from].arrival) {
      const auto& [time, choice, draws] = at->by;
      if (choice.move == Move::look && at != &last) continue;
      const std::string who = names_client(choice.move)
                                  ? fmt::format(" {}{}", letter(choice.thread.client), choice.thread.slot)
                                  : "";
      const std::string drawn = draws.empty() ? "" : fmt::format(" drawing {}", fmt::join(draws, " "));
      text.insert(
          0, fmt::format("{}: {}{}{}; ", time.time_since_epoch().count(), name(choice.move), who, drawn));
    }
    return text;
  }

  [[nodiscard]] bool is_newcomer(ThreadId thread) const {
    return std::cmp_equal(index(thread.client), context_.scenario.clients);
  }

  Newcomers newcomers_;
  EveryDraw time_;
  Processes processes_;
  ModelContext context_;
  StateKeys keys_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::deque<Visit> visits_;
  std::deque<World> frontier_;  // the last of the visits, which are not yet expanded
  std::vector<Step> steps_;
  std::vector<Option> options_;
  Outcome outcome_;
};

}  // namespace

Outcome check(const Design& design, const Scenario& scenario, Sensitivity sensitivity,
              std::size_t most_states, Newcomers newcomers) {
  return Search(design, scenario, sensitivity, newcomers).run(most_states);
}

}  // namespace locklab::testing::naive
