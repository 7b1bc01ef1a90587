#include "real/probe/shrinking.hpp"

#include <algorithm>

#include "sim/run/elapsed.hpp"
#include "sim/run/shrink.hpp"

namespace locklab::probe {
namespace {

constexpr Millis kLongWait{100};

// What decides a run: a choice with a cue has no use for its time.
Schedule essence(Schedule schedule) {
  Instant before{};
  for (TimedChoice& step : schedule) {
    const Millis gap = step.at - std::exchange(before, step.at);
    step.at = Instant{Cue::of(step).anchor == Cue::kByTime ? gap : Millis{}};
  }
  return schedule;
}

// A client that polls all through a wait could have come at its end.
std::vector<Edit> later_arrivals(const Schedule& schedule) {
  std::vector<Edit> edits;
  for (std::ptrdiff_t end = 1; end < std::ssize(schedule); ++end) {
    for (std::ptrdiff_t at = 0; at < end && schedule[end].at - schedule[end - 1].at > kLongWait; ++at) {
      if (schedule[at].choice.move != Move::arrive) continue;
      edits.emplace_back([=](Schedule& edited) {
        edited[at] = {edited[end].at, edited[at].choice};
        edited[end].draws = Cue{Cue::kAtEntry}.draws();
        std::rotate(edited.begin() + at, edited.begin() + at + 1, edited.begin() + end);
      });
    }
  }
  return edits;
}

// Also a simpler pace or order, a cue that says "once it is inside", and one that comes some tries sooner.
std::vector<Edit> simpler_cues(const Schedule& schedule) {
  std::vector<Edit> edits = later_arrivals(schedule);
  for (std::size_t at = 0; at < schedule.size(); ++at) {
    const Cue cue = Cue::of(schedule[at]);
    const auto [anchor, moves, pace, order] = cue;
    for (const Cue& simpler :
         {Cue{anchor, moves}, Cue{anchor, moves, pace}, Cue{Cue::kByTime, 0, pace, order},
          Cue{Cue::kAtEntry, 0, pace, order}, Cue{anchor, moves / 2, pace, order}})
      edits.emplace_back([=](Schedule& edited) { edited[at].draws = simpler.draws(); });
  }
  return edits;
}

class Shrinker {
 public:
  Shrinker(const Trace& first, bool overslept, const Subject& subject, real::ServerPool& pool)
      : subject_(subject),
        pool_(pool),
        property_(first.property.value()),
        best_(candidate_of(first)),
        is_exact_(!overslept) {
    // Any run with no oversleeping is better, if it is not too long to read.
    constexpr std::int64_t kMostSteps = 2'000;
    if (overslept) best_.cost[0] = kMostSteps;
    tried_.push_back(essence(first.choices));
    for (const Schedule& plan : plainest_plans(subject.scenario, faults_in(first))) attempt(plan);
    attempt(without_waiting(first, subject.profile));
  }

  std::optional<Schedule> run() {
    Schedule schedule = shrink_with(
        best_, subject_.scenario, [this](const Schedule& edited) { return attempt(edited); },
        [this] { return is_spent(); }, simpler_cues);
    return is_exact_ ? std::optional(std::move(schedule)) : std::nullopt;
  }

 private:
  [[nodiscard]] Candidate candidate_of(const Trace& run) const {
    constexpr std::int64_t kMostChoices = 100;
    Candidate candidate{tidied(run.choices), weigh(run.choices, count_steps(run.events), subject_.scenario)};
    // Most of what a reader sees is no choice, so the events weigh more than the schedule's length.
    candidate.cost[2] += kMostChoices * std::ssize(run.events);
    return candidate;
  }

  // It goes on while attempts save steps. A program that is slow to run gets fewer that do not.
  [[nodiscard]] bool is_spent() const {
    constexpr int kShortEnough = 12;
    constexpr double kPatientSeconds = 8;
    const bool is_long = best_.cost[0] > kShortEnough;
    const bool is_slow = subject_.program().real_time || seconds_since(start_) > kPatientSeconds;
    return in_vain_ >= (is_slow ? 6 : 14) * (is_long && !subject_.program().real_time ? 5 : 1);
  }

  // An attempt is given up once it has more steps than the best.
  std::optional<Candidate> attempt(const Schedule& edited) {
    const Schedule schedule = tidied(edited);
    const auto arrivals =
        std::ranges::count(schedule, Move::arrive, [](auto& step) { return step.choice.move; });
    const bool needs_rival = subject_.profile.holders == 1 &&
                             (property_ == Property::double_hold || property_ == Property::foreign_release);
    if (arrivals < (needs_rival ? 2 : 1) || std::ranges::count(tried_, essence(schedule)) > 0)
      return std::nullopt;
    tried_.push_back(essence(schedule));
    ++in_vain_;
    const ProbeRun run = run_schedule(
        subject_, schedule, {.goals = {property_}, .most_steps = static_cast<int>(best_.cost[0])}, pool_);
    if (!run.violated.has(property_)) return std::nullopt;
    Candidate found = candidate_of(shown_trace(run, property_, subject_, pool_));
    if (found.cost[0] < best_.cost[0]) in_vain_ = 0;
    if (found.cost < best_.cost) {
      best_ = found;
      is_exact_ = true;
    }
    return found;
  }

  const Subject& subject_;
  real::ServerPool& pool_;
  Property property_;
  Candidate best_;
  bool is_exact_;
  std::vector<Schedule> tried_;
  int in_vain_ = 0;  // attempts since one saved a step
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

Schedule without_waiting(const Trace& run, const Profile& profile) {
  Schedule schedule = run.choices;
  for (TimedChoice& step : schedule) {
    if (step.choice.move != Move::arrive) continue;
    const auto entry = std::ranges::find_if(run.events, [&](const Event& event) {
      const auto* entered = std::get_if<event::Entered>(&event.what);
      return entered != nullptr && entered->thread.client == step.choice.thread.client;
    });
    if (entry == run.events.end() ||
        entry->at - profile.before <= step.at + 2 * run.scenario.latency * profile.entry)
      continue;
    step = {entry->at - profile.before, step.choice, Cue{.order = Cue::of(step).order}.draws()};
  }
  std::ranges::stable_sort(schedule, {}, &TimedChoice::at);
  return tidied(std::move(schedule));
}

std::optional<Schedule> shrunk(const Trace& first, bool overslept, const Subject& subject,
                               real::ServerPool& pool) {
  return Shrinker(first, overslept, subject, pool).run();
}

}  // namespace locklab::probe
