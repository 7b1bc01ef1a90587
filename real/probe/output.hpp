// What a line that a program prints means (docs/probe.md).
#pragma once
#include <cstdint>

#include "real/probe/terminal.hpp"

namespace locklab::probe {

struct Output {
  enum class Kind : std::uint8_t { enter, leave, violated, other, exit };
  Kind kind{};
  std::string text;  // a task's name, a reason or the whole line. Of an exit: how it went wrong, if it did.
  pid_t thread = 0;
  bool by_event_loop = false;

  [[nodiscard]] bool is_move() const { return kind == Kind::enter || kind == Kind::leave; }
};

// Without `names_tasks`, a line such as "enter the shop" is only talk.
Output output_of(PrintedLine line, bool names_tasks);

}  // namespace locklab::probe
