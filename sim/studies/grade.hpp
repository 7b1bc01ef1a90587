// Marks one submission by its behaviour. Every limit is a count, so the marks are the same on any machine.
#pragma once
#include "model/spec/lab.hpp"
#include "sim/run/result.hpp"

namespace locklab {

inline constexpr std::uint64_t kGradingStates = 150'000;           // for each check
inline constexpr std::uint64_t kGradingRuns = 3'000;               // where those do not settle it
inline constexpr std::int64_t kGradingInstructions = 150'000'000;  // for all checks together

struct Mark {
  enum class Outcome : std::uint8_t {
    passed,
    unrefuted,  // no proof, but no random run fails either; it earns its points
    violated,
    unreached,
    mistaken,  // the submission's code failed
    too_slow,
    skipped,  // a required check failed before it
  };

  Outcome outcome{};
  std::optional<Result> result;  // violated
  Diagnostic mistake;
  std::optional<Trace> steps_to_mistake;

  [[nodiscard]] bool earned() const { return outcome <= Outcome::unrefuted; }
};

// One for each of the lab's checks.
std::vector<Mark> grade(const Lab& lab, const std::string& file, const std::string& source);

}  // namespace locklab
