// The designs, labs and traces that a user names.
#pragma once
#include <string>
#include <vector>

#include "model/spec/catalogue.hpp"
#include "model/spec/design.hpp"
#include "model/spec/lab.hpp"
#include "model/trace/trace.hpp"

namespace locklab {

inline constexpr std::size_t kDesignLimitKib = 256;

// Whether a DESIGN is a path: it ends in .lua or has a slash. What the folder holds never changes this.
bool names_a_file(const std::string& design);

Design open_design(const std::string& design);
std::string read_design_file(const std::string& path);

// A built-in one, or a path that ends in .json.
Lab open_lab(const std::string& lab);
// The Lua from which its students start.
std::string starter_of(const Lab& lab);

// The trace has no events until it is replayed.
Trace open_trace(const std::string& path);

}  // namespace locklab
