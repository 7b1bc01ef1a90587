// The ways in which locklab fails. Bad input is an exception whose text gives cause and cure.
// A broken invariant is locklab's own bug, and stops the program in release builds too.
#pragma once
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace locklab {

// Bad usage, input or set-up.
struct InputError : std::runtime_error {
  static constexpr int kExitCode = 2;
  using std::runtime_error::runtime_error;
};

// A mistake in a design's code. `line` is 0 while the thrower does not know it.
struct DesignMistake : InputError {
  explicit DesignMistake(const std::string& cause, int at_line = 0) : InputError(cause), line(at_line) {}
  int line;
};

[[noreturn]] void broken(std::string_view invariant,
                         std::source_location where = std::source_location::current());

inline void ensure(bool condition, std::string_view invariant,
                   std::source_location where = std::source_location::current()) {
  if (!condition) broken(invariant, where);
}

}  // namespace locklab
