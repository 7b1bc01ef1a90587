// Proves what a search has found on real servers, and notes that in its result. Each throws a Mismatch.
#pragma once
#include "real/replay/real_replay.hpp"
#include "sim/studies/matrix.hpp"

namespace locklab {

void confirm_counterexamples(Result& result, const RealReplay& real);

// For servers that serve many results: `result.real` gets this one's share of their totals. If a fault that
// struck does not replay, nothing is replayed, and the share is empty.
void confirm_if_possible(Result& result, const RealReplay& real);

// The same for each cell.
void confirm_matrix(Matrix& matrix, const RealReplay& real);

}  // namespace locklab
