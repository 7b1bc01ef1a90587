// The built-in designs: the files of model/designs/, compiled into the program.
// They are source text like any user's file.
#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include "model/spec/design.hpp"

namespace locklab {

// On the ladder, each design answers a flaw of an earlier one.
enum class Group : std::uint8_t { ladder, tutorials, sharing, incidents };
inline constexpr std::array kGroups{Group::ladder, Group::tutorials, Group::sharing, Group::incidents};
std::string_view name(Group group);

struct BuiltIn {
  std::string_view name;
  Group group{};
  std::string_view incident;  // another name for it: that of a real failure which it shows
  std::string_view source;
};

// Group by group.
std::span<const BuiltIn> catalogue();
std::span<const BuiltIn> catalogue(Group group);

// Throws an InputError that suggests the nearest name.
const BuiltIn& find_built_in(std::string_view name);

Design open_built_in(const BuiltIn& entry);
std::vector<Design> ladder_designs();

}  // namespace locklab
