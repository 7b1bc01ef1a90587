#include "sim/check/search.hpp"

#include "model/support/unrepresentable.hpp"
#include "sim/check/pass.hpp"
#include "sim/random/random_search.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/record.hpp"

namespace locklab::checking {
namespace {

constexpr std::uint64_t kLargePass = 10'000;  // states

// Runs passes, each for the properties that are still open, until all are settled or a limit is reached.
class Checker {
 public:
  Checker(const Design& design, const Scenario& scenario, const CheckOptions& options,
          const Shortcut& shortcut)
      : options_(options),
        shortcut_(shortcut),
        result_{.method = Method::check, .design = design, .scenario = scenario},
        open_(scenario.properties),
        precision_(coarsest_precision(design, scenario, options)) {}

  Result run() {
    // A mistake at the top level or in setup() is best told by a plain run.
    record_run(result_.design, result_.scenario, nullptr, [](Run&) {});
    while (!open_.empty() && !reason_) run_pass();
    for (const Property property : kProperties) {
      if (open_.has(property)) findings_[property] = {property, Verdict::unknown, std::nullopt, reason_};
    }
    if (options_.random_fallback) search_undecided_at_random();
    for (auto& [property, finding] : findings_) result_.findings.push_back(std::move(finding));
    result_.stats.seconds = seconds_since(start_);
    return std::move(result_);
  }

 private:
  void run_pass() {
    Pass pass(result_.design, result_.scenario, open_, precision_, options_, start_, shortcut_);
    try {
      pass.run();
      if (options_.graph && !result_.graph) result_.graph = pass.graph();
      if (const std::optional<Limit> limit = pass.limit()) reason_ = {*limit};
      take_findings(pass);
      if (options_.random_shortcut) try_at_random(worth_random_runs(pass));
      if (!open_.empty() && !reason_) refine(pass);
    } catch (const Pass::Refinement& refinement) {
      take_findings(pass);
      precision_ = refinement.precision;
    } catch (const Pass::Undecidable& refusal) {
      take_findings(pass);
      open_.remove(refusal.property);
      findings_[refusal.property] = {refusal.property, Verdict::unknown, std::nullopt,
                                     UnknownReason{Limit::timing, refusal.obstacle}};
    } catch (const Unrepresentable& refusal) {
      take_findings(pass);
      adapt(refusal);
    } catch (const DesignMistake& mistake) {
      reason_ = {Limit::timing, Obstacle::clock_in_setup, mistake.line};
    }
  }

  void take_findings(const Pass& pass) {
    for (const auto& [property, finding] : pass.findings()) {
      findings_[property] = finding;
      open_.remove(property);
    }
    result_.longest_compared = std::max(result_.longest_compared, pass.longest_span());
    result_.exercised |= pass.exercised();
    result_.stats.states = std::max(result_.stats.states, pass.states());
    result_.stats.bytes = std::max<std::uint64_t>(result_.stats.bytes, pass.bytes());
    if (auto lines = pass.lines_never_run()) result_.dead_lines = std::move(lines);
  }

  // A way to a violation was not real. Each of these may rule it out, and the cheapest comes first.
  void refine(const Pass& pass) {
    if (refine_estimates(pass, Estimate::Kind::count)) return;
    const std::size_t exact_sleeps = precision_.exact_sleeps.size();
    precision_.exact_sleeps.insert(pass.overslept().begin(), pass.overslept().end());
    if (precision_.exact_sleeps.size() > exact_sleeps) return;
    const Properties doubted = pass.unconfirmed() & open_;
    const bool is_of_liveness =
        doubted == Properties{Property::stuck} || doubted == Properties{Property::no_progress};
    if (is_of_liveness && precision_.reductions.abstraction && !std::exchange(precision_.merges_gently, true))
      return;
    if (is_of_liveness && toggle_early_replies()) return;
    if (std::exchange(precision_.reductions.abstraction, false)) return;
    if (open_.meets({Property::stuck, Property::no_progress}) &&
        (std::exchange(precision_.subsumes, false) || std::exchange(precision_.oversleeps, false)))
      return;
    if (!std::exchange(refined_horizon_, true)) {
      precision_.horizon += 4 * result_.scenario.lease;
    } else if (!refine_estimates(pass, Estimate::Kind::range)) {
      reason_ = {Limit::timing, Obstacle::fine_timing};
    }
  }

  // A reply that is dealt with ahead of time blurs the order of two clock readings by a latency. So one pass
  // goes without that. Gives whether it is the next.
  bool toggle_early_replies() {
    Reductions& now = precision_.reductions;
    if (now.partial_order && now.abstraction && precision_.horizon > Millis{} && !tried_late_replies_) {
      tried_late_replies_ = true;
      now.partial_order = now.idle_calls = false;
      return true;
    }
    if (tried_late_replies_) now.partial_order = true;
    return false;
  }

  bool refine_estimates(const Pass& pass, Estimate::Kind kind) {
    bool any = false;
    for (const Estimate estimate : pass.doubtful())
      any |= estimate.kind == kind && precision_.estimates.refined.insert(estimate).second;
    return any;
  }

  void adapt(const Unrepresentable& refusal) {
    switch (refusal.cause) {
      case Unrepresentable::Cause::estimate:
        if (!precision_.estimates.refined.insert(refusal.estimate).second)
          reason_ = {Limit::timing, Obstacle::exact_value, refusal.line};
        return;
      case Unrepresentable::Cause::time:
        if (std::exchange(precision_.reductions.abstraction, false)) return;
        reason_ = {Limit::timing, refusal.obstacle, refusal.line};
        return;
      case Unrepresentable::Cause::tokens:
        if (!precision_.reductions.tokens) reason_ = {Limit::timing, Obstacle::digits_of_time, refusal.line};
        precision_.reductions.tokens = precision_.reductions.idle_calls = false;
        [[fallthrough]];
      case Unrepresentable::Cause::users:
        precision_.reductions.symmetry = false;
        return;
      case Unrepresentable::Cause::scripts:
        precision_.scripts = true;
        return;
      case Unrepresentable::Cause::waits:
        precision_.waits = true;
        return;
      case Unrepresentable::Cause::outsiders:
        broken("only a view has outsiders");
    }
  }

  // Runs that test liveness are dear, so those wait for a large pass to meet a false alarm.
  [[nodiscard]] Properties worth_random_runs(const Pass& pass) const {
    const bool is_large = pass.states() > kLargePass;
    if (pass.limit().value_or(Limit::states) != Limit::states || (!is_large && pass.doubtful().empty()))
      return {};
    Properties worth = pass.limit() && is_large ? open_ : pass.unconfirmed();
    for (const Property property : {Property::stuck, Property::no_progress}) {
      if (!is_large || !pass.unconfirmed().has(property) || !precision_.merges_gently) worth.remove(property);
    }
    return worth;
  }

  // A finer pass would be many times as large, and a false alarm often has a real violation close by.
  void try_at_random(Properties untried) {
    constexpr std::uint64_t kRuns = 1'000;
    untried = (untried & open_) - tried_at_random_;
    tried_at_random_ |= untried;
    search_at_random(untried,
                     {.runs = kRuns, .shrunk_each = 2, .long_searches = 0, .ends_when_violated = true});
  }

  // What cannot be proved may still be refuted.
  void search_undecided_at_random() {
    Properties undecided;
    for (const auto& [property, finding] : findings_) {
      if (finding.reason && finding.reason->limit == Limit::timing) undecided.add(property);
    }
    const Stats stats = search_at_random(undecided, {});
    result_.stats.runs = stats.runs;
    result_.stats.cut_runs = stats.cut_runs;
  }

  Stats search_at_random(Properties properties, SearchOptions search) {
    if (properties.empty()) return {};
    Scenario rest = result_.scenario.with_stock(result_.scenario.stock);
    rest.properties = properties;
    search.jobs = options_.jobs;
    search.should_stop = [this] { return options_.time_is_up(start_).has_value(); };
    Result random = random_search(result_.design, rest, search);
    for (Finding& finding : random.findings) {
      if (finding.verdict != Verdict::violated) continue;
      if (options_.settled) options_.settled(finding);
      open_.remove(finding.property);
      findings_[finding.property] = std::move(finding);
    }
    return random.stats;
  }

  const CheckOptions& options_;
  const Shortcut& shortcut_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Result result_;
  Properties open_;
  Properties tried_at_random_;
  Precision precision_;
  bool refined_horizon_ = false;
  bool tried_late_replies_ = false;
  std::map<Property, Finding> findings_;
  std::optional<UnknownReason> reason_;
};

}  // namespace

Result search(const Design& design, const Scenario& scenario, const CheckOptions& options,
              const Shortcut& shortcut) {
  return Checker(design, scenario, options, shortcut).run();
}

}  // namespace locklab::checking
