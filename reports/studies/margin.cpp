#include "reports/studies/margin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reports/data/result_json.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/text/console.hpp"
#include "reports/text/terminal.hpp"
#include "reports/text/unknown_reason.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/page_messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace {

Phrase setting_value(const Margin& margin, std::int64_t value) { return plain(margin.setting.text(value)); }

Phrase setting_flag(const Margin& margin, std::int64_t value) {
  return code(fmt::format("--{} {}", margin.setting.name, margin.setting.text(value)));
}

Phrase terms_with(Verdict verdict, const Result& result, const Message<2>& before_last) {
  std::vector<Phrase> names;
  for (const Finding& finding : result.findings) {
    if (finding.verdict == verdict) names.push_back(term(finding.property));
  }
  return join(names, msg::kListComma, before_last);
}

Phrase margin_answer(const Margin& margin) {
  const Phrase setting = code(fmt::format("--{}", margin.setting.name));
  if (const auto& flip = margin.flip) {
    const Phrase sides =
        msg::kFlipSides(setting_flag(margin, flip->holds),
                        terms_with(Verdict::holds, margin.at(flip->holds).result, msg::kListOr),
                        setting_flag(margin, flip->violated),
                        terms_with(Verdict::violated, margin.at(flip->violated).result, msg::kListAnd));
    if (flip->exact())
      return msg::kNextSentence(msg::kMarginIs(setting, setting_value(margin, flip->holds)), sides);
    const auto [low, high] = std::minmax(flip->holds, flip->violated);
    return msg::kNextSentence(
        msg::kMarginBetween(setting, setting_value(margin, low), setting_value(margin, high)), sides);
  }
  if (margin.blocked()) return msg::kMarginUnknown(setting);
  return msg::kNoFlip(setting, setting_value(margin, margin.from), setting_value(margin, margin.to),
                      label(margin.shown().verdict));
}

// A row for each stretch of values with one verdict.
void write_probes(Console& console, const Margin& margin) {
  std::vector<Phrase> values;
  for (auto probe = margin.probes.begin(); probe != margin.probes.end(); ++probe) {
    values.push_back(setting_value(margin, probe->value));
    if (probe + 1 != margin.probes.end() && probe[1].verdict == probe->verdict) continue;
    console.write(fmt::format("  {:<11}", name(probe->verdict)), join(values, msg::kListComma));
    values.clear();
  }
}

Phrase margin_assumptions(const Margin& margin) {
  const Result& shown = margin.shown().result;
  std::vector<Phrase> sentences;
  if (margin.setting.is_duration && margin.probes.size() > 1)
    sentences.push_back(margin.flip ? msg::kOneFlipAssumed() : msg::kNoFlipAssumed());
  sentences.push_back(msg::kNothingBeyond());
  if (margin.setting.name == "lease") sentences.push_back(msg::kWorkStayed(shown.scenario.work));
  if (!margin.flip && margin.shown().verdict == Verdict::violated && shown.findings.size() > 1)
    sentences.push_back(msg::kAnyPropertyCounts(code("--property NAME")));
  return join(sentences, msg::kNextSentence);
}

// The reason of the probe that is shown is told with it.
std::vector<Phrase> other_reasons(const Margin& margin) {
  std::vector<Phrase> reasons;
  for (const MarginProbe& probe : margin.probes) {
    const UnknownReason* reason = first_reason(probe.result);
    if (probe.verdict != Verdict::unknown || reason == nullptr || &probe == &margin.shown()) continue;
    const Stats& stats = probe.result.stats;
    reasons.push_back(
        msg::kNextSentence(msg::kUnknownAt(setting_flag(margin, probe.value), reason_clause(*reason, stats)),
                           advice_for(*reason, stats)));
  }
  return reasons;
}

std::string probe_rows(const Margin& margin) {
  const std::int64_t greatest = std::max<std::int64_t>(1, margin.probes.back().value);
  std::string rows;
  for (const MarginProbe& probe : margin.probes) {
    const bool flips = margin.flip && probe.value == std::max(margin.flip->holds, margin.flip->violated);
    const char* sign = probe.verdict == Verdict::holds ? "✓" : probe.verdict == Verdict::violated ? "✗" : "?";
    rows += fill_template("probe.html", {{"verdict", std::string(name(probe.verdict))},
                                         {"word", html(label(probe.verdict))},
                                         {"flip", flips ? " flip" : ""},
                                         {"sign", sign},
                                         {"value", html(setting_value(margin, probe.value))},
                                         {"percent", std::to_string(100 * probe.value / greatest)},
                                         {"states", html(as_phrase(probe.result.stats.states))}});
  }
  return rows;
}

}  // namespace

std::string margin_text(const Margin& margin, const Result& shown, const ReportOptions& options) {
  Console console(options.language);
  console.write(margin_answer(margin));
  console.line();
  console.write(msg::kValuesChecked(margin.probes.size()));
  write_probes(console, margin);
  console.line();
  console.write(margin_assumptions(margin));
  for (const Phrase& reason : other_reasons(margin)) console.write(reason);
  console.line();
  const Phrase flag = setting_flag(margin, margin.shown().value);
  console.write(margin.flip ? msg::kPastTheMargin(flag) : msg::kAtTheStart(flag));
  console.line();
  return console.text() + result_text(shown, options);
}

std::string margin_page(const Margin& margin, const Result& shown, const ReportOptions& options,
                        const Mends& mends) {
  const Phrase flag = setting_flag(margin, margin.shown().value);
  const std::string chart = fill_template(
      "margin.html", {{"design", html(design_heading(shown.design))},
                      {"answer", html(margin_answer(margin))},
                      {"checked", html(msg::kValuesChecked(margin.probes.size()))},
                      {"setting", html(plain(margin.setting.name))},
                      {"verdict_column", html(msg::kVerdictColumn())},
                      {"scale_column", html(msg::kToScaleColumn())},
                      {"states_column", html(msg::kStatesColumn())},
                      {"probes", probe_rows(margin)},
                      {"assumptions", html(margin_assumptions(margin))},
                      {"reasons", html(join(other_reasons(margin), msg::kNextSentence))},
                      {"shown", html(margin.flip ? msg::kPastTheMargin(flag) : msg::kAtTheStart(flag))}});
  if (const Finding* first = first_violation(shown); first != nullptr && first->counterexample)
    return run_page(*first->counterexample, shown, options, mends, chart);
  const std::string facts = fmt::format("<dl>\n{}</dl>\n", fact_items(page_facts(shown)));
  return page_html({design_heading(shown.design), chart + facts, {"run.css", "margin.css"}},
                   options.language);
}

std::string margin_json(const Margin& margin, const Result& shown) {
  nlohmann::ordered_json object = result_object(shown);
  nlohmann::ordered_json& found = object["margin"];
  found = {{"vary", margin.setting.name}, {"unit", margin.setting.is_duration ? "ms" : "count"},
           {"from", margin.from},         {"to", margin.to},
           {"start", margin.start},       {"outcome", margin.flip ? "flip" : "no-flip"}};
  if (margin.blocked()) found["outcome"] = "unknown";
  if (margin.flip) found["flip"] = {{"holds", margin.flip->holds}, {"violated", margin.flip->violated}};
  for (const MarginProbe& probe : margin.probes) {
    const nlohmann::ordered_json whole = result_object(probe.result);
    found["probes"].push_back({{"value", probe.value},
                               {"verdict", name(probe.verdict)},
                               {"results", whole["results"]},
                               {"stats", whole["stats"]}});
  }
  return json_text(object);
}

}  // namespace locklab
