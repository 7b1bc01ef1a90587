#include "model/support/text.hpp"
#include "reports/matrix/page.hpp"
#include "reports/matrix/text.hpp"
#include "tests/reports/contains.hpp"
#include "tests/reports/runs.hpp"

namespace locklab::testing {
namespace {

// One design whose every cell has these verdicts for double-hold and oversell.
Matrix matrix_with(Verdict double_hold, Verdict oversell, const std::string& design = "mine",
                   Faults faults = {}) {
  const Scenario scenario{.properties = {Property::double_hold, Property::oversell}};
  Matrix matrix{{{{{.name = design}, scenario}}, faults}};
  for (std::size_t number = 0; number < matrix.plan.size(); ++number) {
    Cell& cell = matrix.cells.emplace_back(matrix.plan.blank_cell(number));
    cell.result.findings = {{Property::double_hold, double_hold}, {Property::oversell, oversell}};
    cell.result.stats = {.runs = 500, .states = 93};
    if (double_hold == Verdict::not_found || oversell == Verdict::not_found)
      cell.gave_up = UnknownReason{Limit::states};
  }
  return matrix;
}

std::string first_row(const Matrix& matrix) {
  return std::string(split(matrix_text(matrix, Language::en), '\n').at(1));
}

std::string first_cell(const Matrix& matrix) {
  const std::string page = matrix_html(matrix);
  return page.substr(page.find("<td"), page.find("</td>") - page.find("<td"));
}

TEST(MatrixReport, HoldsComesWithItsBounds) {
  const Matrix matrix = matrix_with(Verdict::holds, Verdict::holds);
  EXPECT_EQ(first_row(matrix), "mine    holds");
  EXPECT_TRUE(contains(matrix_text(matrix, Language::en), "3 clients"));
  EXPECT_TRUE(contains(first_cell(matrix), "for 3 clients, 2 attempts, 0 faults"));
  EXPECT_TRUE(contains(first_cell(matrix), "exhaustive: 93 states"));
}

TEST(MatrixReport, ViolationLeadsToItsPage) {
  const Matrix matrix = matrix_with(Verdict::holds, Verdict::violated, "my lock");
  EXPECT_EQ(first_row(matrix), "my lock  .O");
  EXPECT_TRUE(contains(first_cell(matrix), R"(href="my%20lock.none.oversell.html")"));
  EXPECT_TRUE(contains(first_cell(matrix), "the rest hold"));
}

TEST(MatrixReport, WhatWasNotFoundIsNeverSaidToHold) {
  const Matrix matrix = matrix_with(Verdict::holds, Verdict::not_found);
  EXPECT_EQ(first_row(matrix), "mine    .?*");
  EXPECT_TRUE(contains(matrix_text(matrix, Language::en), "not-found is no proof"));
  EXPECT_TRUE(contains(matrix_text(matrix, Language::zh), "不是证明"));
  for (const char* part :
       {R"(<td class="not-found">)", ">not-found: oversell<", ">holds: double-hold<", "random: 500 runs"})
    EXPECT_TRUE(contains(first_cell(matrix), part));
  EXPECT_FALSE(contains(first_cell(matrix_with(Verdict::not_found, Verdict::not_found)), "holds"));
}

TEST(MatrixReport, ColumnsThatDoNotFitGoOnInAnotherBlock) {
  const Matrix matrix =
      matrix_with(Verdict::holds, Verdict::holds, std::string(50, 'x'), MatrixPlan{}.faults);
  const std::string text = matrix_text(matrix, Language::en);
  for (const Fault fault : kFaults) EXPECT_TRUE(contains(text, std::string(name(fault))));
  for (const std::string_view line : split(text, '\n')) EXPECT_LE(line.size(), 100) << line;
}

}  // namespace
}  // namespace locklab::testing
