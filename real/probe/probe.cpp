#include "real/probe/probe.hpp"

#include <algorithm>
#include <map>

#include "real/probe/dry_run.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/record.hpp"
#include "sim/run/shrink.hpp"
#include "sim/run/workers.hpp"

namespace locklab {
namespace {

using probe::ProbeRun;
using probe::Subject;

constexpr int kRepeats = 3;
constexpr Millis kLongWait{100};

real::Program server_program(const std::string& server) {
  real::allow_many_descriptors();
  return {real::find_server(server), Millis{10'000}};
}

// The run up to its violation.
Trace cut_at(Trace trace, Property property, const real::ServerPool& pool) {
  end_at_violation(trace, property);
  trace.ran_on = {pool.stats().name, pool.stats().server};
  return trace;
}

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

// Also a simpler pace, or a cue that says "once it is inside".
std::vector<Edit> simpler_cues(const Schedule& schedule) {
  std::vector<Edit> edits = later_arrivals(schedule);
  for (std::size_t at = 0; at < schedule.size(); ++at) {
    const Cue cue = Cue::of(schedule[at]);
    for (const Cue& simpler :
         {Cue{cue.anchor, cue.moves}, Cue{.pace = cue.pace}, Cue{Cue::kAtEntry, 0, cue.pace}})
      edits.emplace_back([=](Schedule& edited) { edited[at].draws = simpler.draws(); });
  }
  return edits;
}

class Prober {
 public:
  Prober(const Design& design, const Scenario& scenario, const ProbeOptions& options)
      : options_(options),
        pool_(server_program(options.server)),
        subject_(probe::dry_run(design, scenario, options.lease_is_given, pool_)) {}

  Result run() {
    Result result{.method = Method::test,
                  .design = subject_.design,
                  .scenario = subject_.scenario,
                  .seed = options_.seed};
    std::atomic<bool> stopped = false;
    std::atomic<std::uint64_t> next = 0;
    run_workers(options_.jobs, stopped, [&](int) {
      for (std::uint64_t number = next++; number < options_.runs && !stopped && try_run(number);)
        number = next++;
    });
    for (const Property property : kProperties) {
      if (subject_.scenario.properties.has(property))
        result.findings.push_back({property, Verdict::not_found});
    }
    next = 0;
    run_workers(options_.jobs, stopped, [&](int) {
      for (std::size_t at = next++; at < result.findings.size() && !stopped; at = next++)
        explain(result.findings[at]);
    });
    result.stats = stats_;
    result.real = pool_.stats();
    return result;
  }

 private:
  // False if there is nothing left to look for.
  bool try_run(std::uint64_t number) {
    std::unique_lock lock(mutex_);
    Properties open = subject_.scenario.properties;
    for (const auto& [property, runs] : found_) open.remove(property);
    if (open.empty()) return false;
    lock.unlock();
    const Schedule plan = probe_plan(subject_.scenario, subject_.profile, options_.seed, number);
    const ProbeRun performance = run_schedule(subject_, plan, open, pool_);
    lock.lock();
    ++stats_.runs;
    stats_.cut_runs += performance.cut ? 1 : 0;
    for (const Property property : kProperties) {
      if (performance.violated.has(property)) found_[property][number] = plan;
    }
    if (options_.progress) options_.progress(stats_.runs);
    return true;
  }

  std::optional<Trace> violating(const Schedule& schedule, Property property) {
    ProbeRun performance = run_schedule(subject_, schedule, {property}, pool_);
    if (!performance.violated.has(property)) return std::nullopt;
    return cut_at(std::move(performance.trace), property, pool_);
  }

  [[nodiscard]] Candidate candidate_of(const Trace& run) const {
    return {tidied(run.choices), weigh(run.choices, count_steps(run.events), subject_.scenario)};
  }

  // Each attempt starts processes, so there are few, and none is made twice.
  Schedule shrunk(const Trace& first, Property property) {
    int attempts_left = subject_.design.program->real_time ? 8 : 50;
    std::vector<Schedule> tried{essence(first.choices)};
    const auto attempt = [&](const Schedule& edited) -> std::optional<Candidate> {
      const Schedule schedule = tidied(edited);
      const auto arrivals =
          std::ranges::count(schedule, Move::arrive, [](auto& step) { return step.choice.move; });
      if (arrivals < (property == Property::stuck ? 1 : 2)) return std::nullopt;
      if (std::ranges::count(tried, essence(schedule)) > 0) return std::nullopt;
      tried.push_back(essence(schedule));
      --attempts_left;
      const std::optional<Trace> run = violating(schedule, property);
      return run ? std::optional(candidate_of(*run)) : std::nullopt;
    };
    return shrink_with(
        candidate_of(first), subject_.scenario, attempt, [&] { return attempts_left == 0; }, simpler_cues);
  }

  // Once a run is to be shown, it is its own choices that must repeat, since they are what is saved.
  void repeat(const Schedule& schedule, Finding& finding) {
    Repeats repeats{.tried = kRepeats};
    std::optional<Trace> shown;
    for (int again = 0; again < kRepeats; ++again) {
      std::optional<Trace> run = violating(shown ? shown->choices : schedule, finding.property);
      repeats.seen += run ? 1 : 0;
      if (run && !shown) shown = std::move(run);
    }
    if (finding.repeats && finding.repeats->seen >= repeats.seen) return;
    finding.repeats = repeats;
    finding.counterexample = std::move(shown);
  }

  // A shrunk run that repeats itself less often than the first gives way to it.
  void explain(Finding& finding) {
    if (!found_.contains(finding.property)) return;
    const Schedule& plan = found_.at(finding.property).begin()->second;
    if (const std::optional<Trace> first = violating(plan, finding.property))
      repeat(shrunk(*first, finding.property), finding);
    if (!finding.repeats || finding.repeats->seen < kRepeats) repeat(plan, finding);
    finding.verdict = finding.counterexample ? Verdict::violated : Verdict::unknown;
  }

  const ProbeOptions& options_;
  real::ServerPool pool_;
  Subject subject_;
  std::mutex mutex_;
  Stats stats_;
  std::map<Property, std::map<std::uint64_t, Schedule>> found_;  // by the run's number
};

}  // namespace

Result probe_program(const Design& design, const Scenario& scenario, const ProbeOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Result result = Prober(design, scenario, options).run();
  result.stats.seconds = seconds_since(start);
  return result;
}

Replay replay_probe(const Trace& saved, const Design& design, const std::string& server) {
  const auto start = std::chrono::steady_clock::now();
  real::ServerPool pool(server_program(server));
  const Subject subject = probe::dry_run(design, saved.scenario, true, pool);
  const Properties goals = saved.property ? Properties{*saved.property} : saved.scenario.properties;
  const ProbeRun run = run_schedule(subject, saved.choices, goals, pool);
  Replay replay{.trace = run.trace,
                .result = {.method = Method::replay, .design = design, .scenario = subject.scenario}};
  replay.trace.ran_on = {pool.stats().name, pool.stats().server};
  for (const Property property : kProperties) {
    if (!goals.has(property)) continue;
    Finding& finding = replay.result.findings.emplace_back(Finding{property, Verdict::not_found});
    if (!run.violated.has(property)) continue;
    finding = {property, Verdict::violated, cut_at(run.trace, property, pool)};
    if (!replay.trace.property) replay.trace = *finding.counterexample;
  }
  replay.result.stats = {.runs = 1, .cut_runs = run.cut ? 1U : 0U, .seconds = seconds_since(start)};
  replay.result.real = pool.stats();
  return replay;
}

}  // namespace locklab
