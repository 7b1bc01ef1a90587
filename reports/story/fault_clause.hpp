// A fault in the past tense, as a cause names it.
#pragma once
#include "model/trace/trace.hpp"
#include "reports/story/run_view.hpp"

namespace locklab {

// Empty if event `at` is no fault, or if the clause of another event covers it.
Phrase fault_clause(const Trace& run, std::size_t at, const RunView& before);

}  // namespace locklab
