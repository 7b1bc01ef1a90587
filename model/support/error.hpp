// The ways in which locklab fails. Bad input is an exception whose diagnostic gives cause and cure.
// A broken invariant is locklab's own bug, and stops the program in release builds too.
#pragma once
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include "model/support/diagnostic.hpp"

namespace locklab {

// Bad usage, input or set-up. what() is in English.
struct InputError : std::runtime_error {
  static constexpr int kExitCode = 2;

  explicit InputError(Diagnostic why) : std::runtime_error(why.in(Language::en)), cause(std::move(why)) {}
  Diagnostic cause;
};

// A mistake in a design's code. `line` is 0 while the thrower does not know it.
struct DesignMistake : InputError {
  explicit DesignMistake(Diagnostic why, int at_line = 0) : InputError(std::move(why)), line(at_line) {}
  int line;
};

// A mistake in a lab's own Lua, which is not the student's.
struct HarnessMistake : InputError {
  using InputError::InputError;
};

[[noreturn]] void broken(std::string_view invariant,
                         std::source_location where = std::source_location::current());

inline void ensure(bool condition, std::string_view invariant,
                   std::source_location where = std::source_location::current()) {
  if (!condition) broken(invariant, where);
}

}  // namespace locklab
