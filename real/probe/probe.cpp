#include "real/probe/probe.hpp"

#include <algorithm>
#include <map>

#include "real/probe/dry_run.hpp"
#include "real/probe/shrinking.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/workers.hpp"

namespace locklab {
namespace {

using probe::ProbeRun;
using probe::Subject;

constexpr int kRepeats = 3;
constexpr int kMostOutsideWaits = 2;  // each costs seconds, and leaves the search without a verdict

real::Program server_program(const std::string& server) {
  real::allow_many_descriptors();
  return {real::find_server(server), Millis{10'000}};
}

// Why it would be wrong to say that nothing was found.
struct Doubts {
  bool needs_names = false;
  int outside_waits = 0;

  void note(const ProbeRun& run) {
    needs_names = needs_names || run.needs_names;
    outside_waits += run.waited_outside ? 1 : 0;
  }

  [[nodiscard]] Finding finding_for(Property property, const Subject& subject, const Stats& stats) const {
    const auto unknown = [&](Limit limit) {
      return Finding{property, Verdict::unknown, {}, UnknownReason{limit}};
    };
    if (outside_waits > 0) return unknown(Limit::outside_wait);
    if (2 * stats.cut_runs > stats.runs) return unknown(Limit::long_runs);
    if (property == Property::double_hold && needs_names) return unknown(Limit::unnamed_tasks);
    if (property == Property::foreign_release && subject.program().keys == Words{})
      return unknown(Limit::no_lock_key);
    return {property, Verdict::not_found};
  }
};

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
        result.findings.push_back(doubts_.finding_for(property, subject_, stats_));
    }
    next = 0;
    run_workers(options_.jobs, stopped, [&](int) {
      for (std::size_t at = next++; at < result.findings.size() && !stopped; at = next++)
        explain(result.findings[at]);
    });
    result.stats = stats_;
    result.client_errors = errors_;
    result.real = pool_.stats();
    return result;
  }

 private:
  struct Sighting {
    Schedule plan;
    Trace run;
    bool overslept = false;
  };

  // False if there is nothing left to look for.
  bool try_run(std::uint64_t number) {
    std::unique_lock lock(mutex_);
    Properties open = subject_.scenario.properties;
    for (const auto& [property, runs] : found_) open.remove(property);
    if (open.empty() || doubts_.outside_waits >= kMostOutsideWaits) return false;
    lock.unlock();
    const Schedule plan = probe_plan(subject_.scenario, subject_.profile, options_.seed, number);
    ProbeRun run = run_schedule(subject_, plan, {open, true}, pool_);
    std::map<Property, Sighting> sightings = sightings_in(run, plan, open);
    if (run.overslept && (!sightings.empty() || (run.error.runs > 0 && !has_seen_error_))) {
      const ProbeRun exact = run_schedule(subject_, plan, {open}, pool_);
      sightings = confirmed(std::move(sightings), exact, plan);
      if (!exact.cut) run.error = exact.error;
    }
    lock.lock();
    note(run, number);
    for (auto& [property, sighting] : sightings) found_[property].emplace(number, std::move(sighting));
    if (options_.progress) options_.progress(stats_.runs);
    return true;
  }

  [[nodiscard]] std::map<Property, Sighting> sightings_in(const ProbeRun& run, const Schedule& plan,
                                                          Properties wanted) const {
    std::map<Property, Sighting> all;
    for (const Property property : kProperties) {
      if (wanted.has(property) && run.violated.has(property))
        all[property] = {plan, shown_trace(run, property, subject_, pool_)};
    }
    return all;
  }

  // Oversleeping saves time, but may itself be the cause of what went wrong. `exact` is the same plan with
  // none.
  std::map<Property, Sighting> confirmed(std::map<Property, Sighting> suspects, const ProbeRun& exact,
                                         const Schedule& plan) {
    std::map<Property, Sighting> sure = sightings_in(exact, plan, subject_.scenario.properties);
    for (auto& [property, suspect] : suspects) {
      if (sure.contains(property)) continue;
      const Schedule punctual = probe::without_waiting(suspect.run, subject_.profile);
      if (std::optional<Trace> run = violating(punctual, property)) {
        sure[property] = {punctual, std::move(*run)};
      } else if (exact.cut) {
        sure[property] = {plan, std::move(suspect.run), true};
      }
    }
    return sure;
  }

  void note(const ProbeRun& run, std::uint64_t number) {
    ++stats_.runs;
    stats_.cut_runs += run.cut ? 1 : 0;
    doubts_.note(run);
    if (run.error.runs == 0) return;
    const std::uint64_t runs = errors_.runs + 1;
    if (number < first_error_) errors_ = run.error;
    errors_.runs = runs;
    first_error_ = std::min(first_error_, number);
    has_seen_error_ = true;
  }

  std::optional<Trace> violating(const Schedule& schedule, Property property) {
    const ProbeRun run = run_schedule(subject_, schedule, {{property}}, pool_);
    if (!run.violated.has(property)) return std::nullopt;
    return shown_trace(run, property, subject_, pool_);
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
    const Sighting& first = found_.at(finding.property).begin()->second;
    const std::optional<Schedule> small = probe::shrunk(first.run, first.overslept, subject_, pool_);
    finding = {finding.property, Verdict::unknown};
    if (!small) {
      finding.reason = {Limit::long_runs};
      return;
    }
    repeat(*small, finding);
    if (!first.overslept && finding.repeats.value().seen < kRepeats) repeat(first.plan, finding);
    if (finding.counterexample) finding.verdict = Verdict::violated;
  }

  const ProbeOptions& options_;
  real::ServerPool pool_;
  Subject subject_;
  std::mutex mutex_;
  Stats stats_;
  Doubts doubts_;
  ClientErrors errors_;
  std::uint64_t first_error_ = UINT64_MAX;  // the run's number
  std::atomic<bool> has_seen_error_ = false;
  std::map<Property, std::map<std::uint64_t, Sighting>> found_;  // by the run's number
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
  ProbeRun run = run_schedule(subject, saved.choices, {goals}, pool);
  // In format 1 a client may oversleep.
  if (saved.format == 1 && !run.violated.meets(goals))
    run = run_schedule(subject, saved.choices, {goals, true}, pool);
  Doubts doubts;
  doubts.note(run);
  Replay replay{.trace = shown_trace(run, {}, subject, pool),
                .result = {.method = Method::replay,
                           .design = subject.design,
                           .scenario = subject.scenario,
                           .stats = {.runs = 1, .cut_runs = run.cut ? 1U : 0U},
                           .client_errors = run.error}};
  for (const Property property : kProperties) {
    if (!goals.has(property)) continue;
    Finding& finding =
        replay.result.findings.emplace_back(doubts.finding_for(property, subject, replay.result.stats));
    if (!run.violated.has(property)) continue;
    finding = {property, Verdict::violated, shown_trace(run, property, subject, pool)};
    if (run.overslept && property != Property::stuck) finding.counterexample->format = saved.format;
    if (!replay.trace.property) replay.trace = *finding.counterexample;
  }
  replay.result.stats.seconds = seconds_since(start);
  replay.result.real = pool.stats();
  return replay;
}

}  // namespace locklab
