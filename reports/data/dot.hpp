// The states of a small exhaustive search, for Graphviz.
#pragma once
#include <string>

#include "sim/run/result.hpp"

namespace locklab {

// The first state has a double edge, and a step that violates a property is red. The design's own text stays
// text, whatever its bytes are.
std::string dot_text(const StateGraph& graph, const Result& result);

}  // namespace locklab
