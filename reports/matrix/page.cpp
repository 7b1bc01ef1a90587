#include "reports/matrix/page.hpp"

#include <fmt/core.h>

#include "reports/matrix/notes.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace {

std::string element(std::string_view tag, const Phrase& text, std::string_view style = "") {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     html(text));
}

std::vector<Phrase> labels_with(const Result& result, Verdict verdict) {
  std::vector<Phrase> names;
  for (const Finding& finding : result.findings) {
    if (finding.verdict == verdict) names.push_back(label(finding.property));
  }
  return names;
}

std::string counterexample_links(const Cell& cell) {
  std::string links;
  for (const Finding& finding : cell.result.findings) {
    if (finding.verdict != Verdict::violated) continue;
    links += fmt::format(R"(<a href="{}">{}</a>)",
                         url_of_file(counterexample_name(cell, finding.property) + ".html"),
                         html(label(finding.property)));
  }
  return links;
}

// "The rest" would take in what was merely not found, so beside that the properties are named.
Phrase what_holds(const Result& result, const std::vector<Phrase>& holding) {
  if (holding.size() == result.findings.size()) return msg::kAllHold();
  if (labels_with(result, Verdict::not_found).empty()) return msg::kRestHold();
  return msg::kTheseHold(join(holding, msg::kListComma));
}

Phrase column_label(Column column) { return column ? label(*column) : msg::kNoFault(); }

std::string cell_html(const Cell& cell) {
  const Result& result = cell.result;
  const Scenario& scenario = result.scenario;
  const std::vector<Phrase> holding = labels_with(result, Verdict::holds);
  const std::vector<Phrase> not_found = labels_with(result, Verdict::not_found);
  std::string markup = counterexample_links(cell);
  const std::string_view kind = !markup.empty() ? "violated" : not_found.empty() ? "holds" : "not-found";
  if (!not_found.empty())
    markup += element("p", msg::kTheseNotFound(join(not_found, msg::kListComma)), "open");
  if (!holding.empty()) {
    markup += element("p", what_holds(result, holding), "proved");
    markup += element(
        "small", msg::kCellBounds(scenario.clients, scenario.attempts, cell.fault ? scenario.budget : 0));
  }
  markup += element("small", cell.gave_up ? msg::kCellRandom(result.stats.runs)
                                          : msg::kCellExhaustive(result.stats.states));
  if (const std::size_t dead = lines_never_run(result).size(); dead > 0)
    markup += element("small", msg::kCellDeadLines(dead));
  return fmt::format("<td class=\"{}\">{}{}</td>\n", kind, element("b", column_label(cell.fault)), markup);
}

std::string heading_cells(const MatrixPlan& plan) {
  std::string cells = element("th", msg::kDesignColumn());
  for (const Column column : plan.columns()) cells += element("th", column_label(column));
  return cells;
}

std::string table_rows(const Matrix& matrix) {
  std::string rows;
  for (std::size_t number = 0; number < matrix.plan.rows.size(); ++number) {
    const Design& design = matrix.plan.rows[number].design;
    rows += fmt::format("<tr><th scope=\"row\">{}{}</th>\n", html(plain(design.name)),
                        design.title.en == design.name ? "" : element("small", plain(design.title)));
    for (const Cell& cell : matrix.row(number)) rows += cell_html(cell);
    rows += "</tr>\n";
  }
  return rows;
}

std::string notes_html(const Matrix& matrix) {
  std::vector<Fact> meanings;
  for (const Property property : judged_properties(matrix.plan))
    meanings.push_back({term(property), meaning(property)});
  std::vector<Fact> effects;
  for (const Column column : matrix.plan.columns()) {
    if (column) effects.push_back({term(*column), effect(*column)});
  }
  std::string markup;
  if (!effects.empty())
    markup += element("h3", msg::kFaultsHeading()) + "<dl>" + fact_items(effects) + "</dl>\n";
  markup += element("h3", msg::kPropertiesHeading()) + "<dl>" + fact_items(meanings) + "</dl>\n";
  markup += element("h3", msg::kBoundsHeading());
  for (const auto& [designs, facts] : matrix_bounds(matrix.plan))
    markup +=
        element("p", msg::kIntroduces(msg::kBoundsOf(designs))) + "<dl>" + fact_items(facts) + "</dl>\n";
  for (const Phrase& caveat : matrix_caveats(matrix)) markup += element("p", caveat);
  const std::vector<Phrase> notes = random_cell_notes(matrix);
  if (!notes.empty()) markup += element("h3", msg::kRandomHeading());
  for (const Phrase& note : notes) markup += element("p", note);
  return markup;
}

}  // namespace

std::string matrix_html(const Matrix& matrix) {
  return fill_template("matrix.html",
                       {{"intro", html(msg::kNextSentence(msg::kMatrixIntro(), msg::kMatrixKeys()))},
                        {"headings", heading_cells(matrix.plan)},
                        {"rows", table_rows(matrix)},
                        {"notes", notes_html(matrix)}});
}

std::string matrix_page(const Matrix& matrix, Language language) {
  const std::string body = fill_template(
      "matrix-page.html", {{"title", html(msg::kMatrixTitle())}, {"matrix", matrix_html(matrix)}});
  return page_html({msg::kMatrixTitle(), body, {"matrix.css"}, {"matrix.js"}}, language);
}

}  // namespace locklab
