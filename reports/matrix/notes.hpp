// What stands under a matrix, worded once for the terminal and the page.
#pragma once
#include <string>
#include <vector>

#include "reports/text/summary.hpp"
#include "sim/studies/matrix.hpp"

namespace locklab {

// The properties that some row judges.
std::vector<Property> judged_properties(const MatrixPlan& plan);

// Rows that have the same bounds are named together.
struct SharedBounds {
  Phrase designs;
  std::vector<Fact> facts;
};
std::vector<SharedBounds> matrix_bounds(const MatrixPlan& plan);

// For each cell whose exhaustive search did not end: why, and what was done instead.
std::vector<Phrase> random_cell_notes(const Matrix& matrix);

// What the verdicts are worth, and what real servers said, a paragraph each.
std::vector<Phrase> matrix_caveats(const Matrix& matrix);

// The name, without an extension, of the page and the trace of one of a cell's counterexamples.
std::string counterexample_name(const Cell& cell, Property property);

}  // namespace locklab
