// Marks one submission by its behaviour. Every limit is a count, so the marks are the same on any machine.
#pragma once
#include "model/spec/lab.hpp"
#include "sim/run/result.hpp"

namespace locklab {

struct Mark {
  enum class Outcome : std::uint8_t {
    passed,
    unrefuted,  // no proof, but no random run fails either; its points are provisional
    violated,
    unreached,
    mistaken,  // the submission's code failed
    too_slow,  // its single runs compute too much
    skipped,   // a required check failed before it
  };

  Outcome outcome{};
  std::optional<Result> result;  // violated
  Diagnostic mistake;
  std::optional<Trace> steps_to_mistake;

  [[nodiscard]] bool earned() const { return outcome <= Outcome::unrefuted; }
  // Null if it has none.
  [[nodiscard]] const Trace* counterexample() const;
};

// Tries the lab's own Lua on a plain lock. A mistake in it is a HarnessMistake that names the lab's file.
void require_sound(const Lab& lab);

// One for each of the lab's checks. It may throw the same.
std::vector<Mark> grade(const Lab& lab, const std::string& file, const std::string& source);

}  // namespace locklab
