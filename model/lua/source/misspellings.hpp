// Globals that a design cannot have meant. Lua reads one that was never set as nil, and locklab passes over a
// definition whose name it does not know, so either could turn a typo into a wrong verdict.
#pragma once
#include <set>
#include <string>

#include "model/lua/source/compiled_design.hpp"

namespace locklab {

// Throws a DesignMistake for the first. `api` has the globals that a design starts with.
void refuse_misspellings(const CompiledDesign& design, std::string_view source,
                         const std::set<std::string>& api);

// Whether it is a global of standard Lua that a design lacks on purpose.
bool is_withheld(std::string_view name);

}  // namespace locklab
