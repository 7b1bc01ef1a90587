// The built-in designs: the files of model/designs/, compiled into the program.
// They are source text like any user's file; load_design turns one into a Design.
#pragma once
#include <span>
#include <string_view>

namespace locklab {

struct BuiltIn {
  std::string_view name;
  std::string_view source;
};

// In the order of the ladder, on which each design answers a flaw of an earlier one.
std::span<const BuiltIn> catalogue();

// Throws an InputError that suggests the nearest name.
const BuiltIn& find_built_in(std::string_view name);

}  // namespace locklab
