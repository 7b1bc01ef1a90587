// The value of one setting at which the verdict of check() flips.
//
// It steps away from the scenario's value, down and up in turn, until the verdict differs, and then bisects.
// A duration is halved or doubled, so a verdict that flips and flips back between two probes is not seen.
// A count goes one by one.
#pragma once
#include <optional>
#include <vector>

#include "model/spec/numeric_setting.hpp"
#include "sim/check/check.hpp"

namespace locklab {

// How far a count goes from the scenario's value unless told, and the most values that it may be given.
inline constexpr std::int64_t kCountReach = 8;
inline constexpr std::int64_t kMostCounts = 100;

struct MarginOptions {
  std::optional<std::int64_t>
      guess;                        // of a duration's edge: the search begins there, with the smallest steps
  bool stops_at_violation = false;  // a value's first violation leaves its other properties unknown
  std::optional<std::int64_t> from;
  std::optional<std::int64_t> to;
  CheckOptions check;                              // for each probe
  std::function<void(std::int64_t)> before_probe;  // told each value
};

struct MarginProbe {
  std::int64_t value = 0;
  Verdict verdict{};  // violated if any property is, else unknown if any is, else holds
  Result result;
};

struct Margin {
  // The nearest two values with opposite verdicts.
  struct Flip {
    std::int64_t holds = 0;
    std::int64_t violated = 0;

    // If not, an unknown verdict lies between them.
    [[nodiscard]] bool exact() const { return holds - violated == 1 || violated - holds == 1; }
  };

  NumericSetting setting;
  std::int64_t from = 0;
  std::int64_t to = 0;
  std::int64_t start = 0;
  std::vector<MarginProbe> probes;  // by value
  std::optional<Flip> flip;

  [[nodiscard]] const MarginProbe& at(std::int64_t value) const;
  // The probe just past the flip, or else the first one made.
  [[nodiscard]] const MarginProbe& shown() const { return at(flip ? flip->violated : start); }
  // Whether an unknown verdict kept the answer from being found.
  [[nodiscard]] bool blocked() const;
};

// Throws an InputError that suggests the nearest name.
NumericSetting numeric_setting_named(std::string_view name);

// The work stays as it is in `scenario`, also when the lease is varied. A bad range is an InputError, and so
// is a lease that the design never reads.
Margin find_margin(const Design& design, const Scenario& scenario, const NumericSetting& setting,
                   const MarginOptions& options = {});

}  // namespace locklab
