#include "reports/matrix/notes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/text/unknown_reason.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace {

bool any_verdict_is(const Matrix& matrix, Verdict verdict) {
  return std::ranges::any_of(matrix.cells, [&](const Cell& cell) {
    return std::ranges::count(cell.result.findings, verdict, &Finding::verdict) > 0;
  });
}

Phrase confirmations(const Matrix& matrix) {
  std::uint64_t found = 0;
  std::uint64_t confirmed = 0;
  for (const Cell& cell : matrix.cells) {
    const auto violations = std::ranges::count(cell.result.findings, Verdict::violated, &Finding::verdict);
    found += violations;
    if (is_confirmed(cell.result)) confirmed += violations;
  }
  return msg::kLadderTotals(matrix.plan.rows.size(), found, confirmed);
}

// For each design, the properties that none of its cells put to the test.
std::vector<Phrase> untested_notes(const Matrix& matrix) {
  std::vector<Phrase> notes;
  for (std::size_t row = 0; row < matrix.plan.rows.size(); ++row) {
    const std::span<const Cell> cells = matrix.row(row);
    const Result& first = cells.front().result;
    std::vector<Phrase> clauses;
    for (std::size_t place = 0; place < first.findings.size(); ++place) {
      const Finding& finding = first.findings[place];
      const auto is_untested = [&](const Cell& cell) {
        const Finding& same = cell.result.findings.at(place);
        return is_vacuous(same, cell.result) || is_empty_proof(same);
      };
      if (!std::ranges::all_of(cells, is_untested)) continue;
      const Phrase verdict = msg::kNextSentence(term(finding.property), label(finding.verdict));
      clauses.push_back(msg::kAside(verdict, evidence(finding, first)));
    }
    if (!clauses.empty())
      notes.push_back(msg::kFullStop(msg::kColon(plain(first.design.name), join(clauses, msg::kSemicolon))));
  }
  return notes;
}

}  // namespace

std::vector<Property> judged_properties(const MatrixPlan& plan) {
  std::vector<Property> judged;
  for (const Property property : kProperties) {
    const auto judges = [&](const MatrixPlan::Row& row) { return row.scenario.properties.has(property); };
    if (std::ranges::any_of(plan.rows, judges)) judged.push_back(property);
  }
  return judged;
}

std::vector<SharedBounds> matrix_bounds(const MatrixPlan& plan) {
  std::vector<SharedBounds> bounds;
  for (auto [design, scenario] : plan.rows) {
    scenario.faults = plan.faults;
    std::vector<Fact> facts = size_facts(scenario);
    facts.push_back(faults_fact(msg::kColumnsFault(scenario.budget), scenario));
    facts.push_back({msg::kJudged(), property_names(scenario.properties)});
    const auto known = std::ranges::find_if(bounds, [&](const SharedBounds& other) {
      return std::ranges::equal(other.facts, facts, {}, &Fact::text, &Fact::text);
    });
    if (known == bounds.end()) {
      bounds.push_back({plain(design.name), std::move(facts)});
    } else {
      known->designs = msg::kListComma(known->designs, plain(design.name));
    }
  }
  return bounds;
}

std::vector<Phrase> random_cell_notes(const Matrix& matrix) {
  std::vector<Phrase> notes;
  for (const auto& [fault, result, gave_up] : matrix.cells) {
    if (!gave_up) continue;
    const Phrase searches = msg::kSemicolon(reason_clause(*gave_up, result.stats), runs_account(result));
    const Phrase note = msg::kFullStop(
        msg::kColon(msg::kCellName(plain(result.design.name),
                                   fault ? term(*fault) : Phrase{std::string(column_name(fault)), "无"}),
                    searches));
    notes.push_back(result.stats.cut_runs > 0 ? msg::kNextSentence(note, msg::kCutRuns(result.stats.cut_runs))
                                              : note);
  }
  return notes;
}

std::vector<Phrase> matrix_caveats(const Matrix& matrix) {
  std::vector<Phrase> paragraphs;
  if (any_verdict_is(matrix, Verdict::holds)) paragraphs.push_back(msg::kHoldsMeans());
  if (any_verdict_is(matrix, Verdict::not_found)) {
    paragraphs.push_back(
        msg::kNextSentence(msg::kNoProof(), msg::kCheckOneCell(code("locklab check DESIGN --faults FAULT"))));
  }
  for (const Phrase& note : untested_notes(matrix)) paragraphs.push_back(note);
  if (matrix.real) paragraphs.push_back(confirmations(matrix));
  return paragraphs;
}

std::string counterexample_name(const Cell& cell, Property property) {
  return fmt::format("{}.{}.{}", cell.result.design.name, column_name(cell.fault), name(property));
}

}  // namespace locklab
