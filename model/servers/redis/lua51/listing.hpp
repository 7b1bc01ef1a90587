// A compiled script in which each instruction has a line number of its own, so that a line hook sees each
// before it runs, and can tell which it is.
#pragma once
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

struct lua_State;

namespace locklab::lua51 {

struct Listing {
  // Lower lines are those of other code.
  static constexpr int kFirstAddress = 1'000'000;

  using Constant = std::variant<std::monostate, double, std::string>;
  struct Instruction {
    std::uint32_t word = 0;
    int line = 0;
    std::size_t first_constant = 0;  // of its function
  };

  std::vector<Instruction> instructions;
  std::vector<Constant> constants;

  // Replaces the function on top of the stack by one that is numbered so.
  void renumber(lua_State* lua);
  // An error's text, with the script's own lines in place of addresses.
  [[nodiscard]] std::string with_lines(std::string error) const;
};

}  // namespace locklab::lua51
