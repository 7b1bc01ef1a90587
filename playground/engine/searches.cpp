// The searches of one design, each with the pages of what it finds.
#include <chrono>

#include "files/inputs.hpp"
#include "model/support/text.hpp"
#include "playground/engine/commands.hpp"
#include "reports/data/result_json.hpp"
#include "reports/explorer/page.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/studies/review.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"
#include "sim/check/contention.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/replay.hpp"
#include "sim/studies/game/plan.hpp"
#include "sim/studies/usual.hpp"
#include "sim/survey/endless.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::playground {
namespace {

// Of the 2 GB that the engine may have, the rest is for tables that double, and for the report.
constexpr std::uint64_t kBytesOfStates = std::uint64_t{1} << 30U;

// Tells the page how far a search is, ten times a second.
class Meter {
 public:
  void update(const char* unit, std::uint64_t done, std::uint64_t total = 0) {
    constexpr double kSecondsBetween = 0.1;
    if (seconds_since(told_) < kSecondsBetween) return;
    told_ = std::chrono::steady_clock::now();
    tell({{"progress", {{"unit", unit}, {"done", done}, {"total", total}}}});
  }

 private:
  std::chrono::steady_clock::time_point told_ = std::chrono::steady_clock::now();
};

struct Question {
  Design design;
  Settings given;
  Scenario scenario;

  explicit Question(const Json& request, AnyClients any = AnyClients::refused)
      : design(open_design(request.at("design"))),
        given(settings_from_json(request.at("settings"))),
        scenario(scenario_for(design, given, any)) {
    if (given.contains("faults") && folded(given.at("faults")) != "all")
      require_each_fault_can_strike({scenario});
  }
};

Json verdict_json(const Finding& finding, const Result& result, Language language) {
  Json verdict{{"property", name(finding.property)},
               {"verdict", name(finding.verdict)},
               {"term", words(term(finding.property))},
               {"label", words(label(finding.verdict))},
               {"evidence", words(evidence(finding, result))}};
  if (const auto& run = finding.counterexample) {
    verdict["trace"] = trace_text(*run);
    verdict["page"] = run_page(*run, result, {.language = language, .trace_file = kTraceName});
  }
  return verdict;
}

Json shown_result(const Result& result, const Json& request, const std::optional<Diagnostic>& warning = {}) {
  Json shown{{"result", result_object(result)}, {"facts", Json::array()}, {"caveats", Json::array()}};
  for (const Finding& finding : result.findings)
    shown["verdicts"].push_back(verdict_json(finding, result, language_of(request)));
  for (const Fact& fact : search_facts(result))
    shown["facts"].push_back({words(fact.label), words(fact.text)});
  if (warning) shown["caveats"].push_back(words(plain(*warning)));
  for (const Phrase& caveat : caveats(result)) shown["caveats"].push_back(words(caveat));
  for (const SourceLine& line : lines_never_run(result))
    shown["caveats"].push_back(
        words(msg::kColon(msg::kLineNeverRan(plain(std::to_string(line.number))), code(line.text))));
  return shown;
}

}  // namespace

Json answer_check(const Json& request) {
  const Question asked(request, AnyClients::taken);
  const std::optional<Diagnostic> endless = endless_request(asked.design, asked.scenario);
  CheckOptions options = usual_check_options(asked.scenario, endless.has_value());
  options.max_bytes = kBytesOfStates;
  // A long search shows each counterexample as soon as it has it, since the reader may stop it.
  const auto start = std::chrono::steady_clock::now();
  const Result so_far{.method = Method::check, .design = asked.design, .scenario = asked.scenario};
  std::vector<Finding> unshown;
  options.settled = [&](const Finding& finding) {
    if (finding.counterexample) unshown.push_back(finding);
  };
  Meter meter;
  options.progress = [&](const CheckProgress& progress) {
    constexpr double kLongSearch = 1.5;
    meter.update("states", progress.states);
    if (unshown.empty() || seconds_since(start) < kLongSearch) return;
    for (const Finding& finding : std::exchange(unshown, {}))
      tell({{"settled", verdict_json(finding, so_far, language_of(request))}});
  };
  return shown_result(check_as_asked(asked.design, asked.scenario, options), request, endless);
}

Json answer_test(const Json& request) {
  const Question asked(request);
  const Scenario scenario = fit_to_design(asked.design, asked.scenario);
  const std::optional<Diagnostic> endless = endless_request(asked.design, scenario);
  SearchOptions options{.seed = request.at("seed")};
  options.runs = request.value("runs", endless ? kRunsIfEndless : options.runs);
  Meter meter;
  options.progress = [&](std::uint64_t done) { meter.update("runs", done, options.runs); };
  Result result = explain(asked.design, scenario, options, sweep(asked.design, scenario, options));
  reject_empty_proof(result);
  return shown_result(result, request, endless);
}

Json answer_report(const Json& request) {
  const Trace saved = open_trace(request.at("trace"));
  Replay again = saved.design.program ? recall(saved) : replay(saved);
  again.result.scenario = fit_to_design(saved.design, again.result.scenario);
  return {
      {"name", saved.design.name},
      {"source", saved.design.source},
      {"settings", saved.design.program ? Settings{} : settings_for(saved.scenario, saved.design.defaults)},
      {"page",
       run_page(again.trace, again.result, {.language = language_of(request), .trace_file = kTraceName})}};
}

Json answer_review(const Json& request) {
  const MatrixPlan plan =
      plan_matrix({open_design(request.at("design"))}, settings_from_json(request.at("settings")));
  MatrixOptions options = usual_review_options();
  options.check.max_bytes = kBytesOfStates;
  Meter meter;
  options.progress = [&](std::uint64_t done) { meter.update("faults", done, plan.size()); };
  const Review done = review(plan, options);
  return {{"result", Json::parse(review_json(done))}, {"page", review_page(done, language_of(request))}};
}

Json answer_explore(const Json& request) {
  const Question asked(request);
  return {{"page", explorer_page(plan_game(asked.design, asked.given), language_of(request))}};
}

}  // namespace locklab::playground
