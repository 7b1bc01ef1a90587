#include "reports/pages/ladder.hpp"

#include <fmt/format.h>

#include "model/support/error.hpp"
#include "reports/cause/cause.hpp"
#include "reports/matrix/page.hpp"
#include "reports/pages/listing.hpp"
#include "reports/text/console.hpp"
#include "reports/text/summary.hpp"
#include "reports/timeline/svg.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/page_messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace {

constexpr std::string_view kIndent = "    ";

const Trace* counterexample(const Result& result) {
  const Finding* first = first_violation(result);
  return first != nullptr && first->counterexample ? &*first->counterexample : nullptr;
}

// "Under pause, found double-hold; not seen in 20,000 random runs: oversell."
Phrase verdicts(const Result& result) {
  std::vector<Phrase> violated;
  std::vector<std::pair<Phrase, std::vector<Phrase>>> others;  // properties by their evidence
  for (const Finding& finding : result.findings) {
    const Phrase property = term(finding.property);
    if (finding.verdict == Verdict::violated) {
      violated.push_back(property);
      continue;
    }
    const Phrase why = evidence(finding, result);
    if (others.empty() || others.back().first != why) others.push_back({why, {}});
    others.back().second.push_back(property);
  }
  std::vector<Phrase> clauses;
  if (!violated.empty()) clauses.push_back(msg::kFound(join(violated, msg::kListComma)));
  for (const auto& [why, properties] : others)
    clauses.push_back(msg::kColon(why, join(properties, msg::kListComma)));
  const Phrase faults = fault_names(result.scenario);
  return sentence(msg::kComma(faults.empty() ? msg::kUnderNoFault() : msg::kUnder(faults),
                              join(clauses, msg::kSemicolon)));
}

Phrase cut_runs(const Result& result) {
  return result.stats.cut_runs > 0 ? msg::kCutRuns(result.stats.cut_runs) : Phrase{};
}

Phrase totals(std::span<const Rung> rungs) {
  int counterexamples = 0;
  int confirmed = 0;
  bool any_not_found = false;
  for (const Rung& rung : rungs) {
    for (const Finding& finding : rung.result.findings)
      any_not_found |= finding.verdict == Verdict::not_found;
    if (counterexample(rung.result) == nullptr) continue;
    ++counterexamples;
    if (is_confirmed(rung.result)) ++confirmed;
  }
  const Phrase counts = msg::kLadderTotals(rungs.size(), counterexamples, confirmed);
  return any_not_found ? msg::kNextSentence(counts, msg::kNotSeenIsNoProof()) : counts;
}

std::string rung_html(const Rung& rung) {
  const Trace* run = counterexample(rung.result);
  std::string links;
  if (run != nullptr && !rung.page.empty()) {
    links = fmt::format(R"(<a href="{}">{} →</a> )", url_of_file(rung.page),
                        html(msg::kSeeTheRun(count_steps(run->events))));
  }
  if (run != nullptr) links += real_badge(rung.result, *run);
  const Cause cause = run != nullptr ? cause_of(*run) : Cause{};
  const Design& design = rung.result.design;
  return fill_template(
      "rung.html",
      {{"title", html(plain(design.title))},
       {"id", url_of_file(design.name)},
       {"name", html(plain(design.name))},
       {"code", line_list(lock_lines(design), cause.line)},
       {"lesson", html(plain(design.lesson))},
       {"kind", run != nullptr ? "broken" : "unbroken"},
       {"verdicts", html(verdicts(rung.result))},
       {"cause", html(join(std::array{cause.sentence, cut_runs(rung.result)}, msg::kNextSentence))},
       {"picture", run != nullptr ? chart::svg(chart::make_chart(*run, tell(*run, cause.harmless))) : ""},
       {"links", links}});
}

std::string glossary() {
  return fact_items({{msg::kKeyWord(), msg::kKeyMeans()},
                     {code("SETNX"), msg::kSetnxMeans()},
                     {plain("TTL"), msg::kTtlMeans()},
                     {code("EVAL"), msg::kEvalMeans()},
                     {msg::kTokenWord(), msg::kTokenMeans()},
                     {msg::kReplicaWord(), msg::kReplicaMeans()}});
}

}  // namespace

std::string rung_text(std::span<const Rung> climbed, Language language) {
  ensure(!climbed.empty(), "a rung has been climbed");
  const auto& [result, page] = climbed.back();
  Console console(language);
  if (climbed.size() > 1) console.line();
  console.write(fmt::format("{:>2}. ", climbed.size()), design_heading(result.design));
  console.write(kIndent, verdicts(result));
  if (result.stats.cut_runs > 0) console.write(kIndent, cut_runs(result));
  if (const Trace* run = counterexample(result)) {
    console.write(kIndent, cause_of(*run).sentence);
    const Phrase proof =
        capitalised(msg::kComma(msg::kInSteps(count_steps(run->events)), real_status(result, run)));
    console.write(kIndent, page.empty() ? sentence(proof) : msg::kColon(proof, plain(page)));
  }
  return console.text();
}

std::string ladder_summary(std::span<const Rung> rungs, Language language) {
  Console console(language);
  console.line();
  console.write(totals(rungs));
  console.line();
  return console.text();
}

std::string ladder_page(std::span<const Rung> rungs, const Matrix& matrix, Language language) {
  std::string designs;
  for (const Rung& rung : rungs) designs += rung_html(rung);
  const std::string body = fill_template("ladder.html", {{"title", html(msg::kLadderTitle())},
                                                         {"intro", html(msg::kLadderIntro())},
                                                         {"totals", html(totals(rungs))},
                                                         {"matrix_link", html(msg::kMatrixLink())},
                                                         {"words_link", html(msg::kWordsLink())},
                                                         {"words_heading", html(msg::kWordsHeading())},
                                                         {"words", glossary()},
                                                         {"designs", designs},
                                                         {"matrix_title", html(msg::kMatrixTitle())},
                                                         {"matrix", matrix_html(matrix)}});
  return page_html({msg::kLadderTitle(),
                    body,
                    {"timeline.css", "picture.css", "listing.css", "ladder.css", "matrix.css"},
                    {"picture.js", "matrix.js"}},
                   language);
}

}  // namespace locklab
