// Exhaustive search: every order of commands and faults, at every time (docs/checking.md).
//
// `holds` means that the search ended for every stock of the scenario, which is first fitted to the design
// (sim/survey/survey.hpp). The limits are for all stocks together. A violation is a run that was executed
// again from scratch at known times. The result does not depend on `jobs`, unless the time or memory limit is
// reached.
#pragma once
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

#include "sim/run/result.hpp"

namespace locklab {

// Each leaves the verdicts as they are, and can be switched off to show it.
struct Reductions {
  bool symmetry = true;       // clients are interchangeable; it needs `tokens`
  bool tokens = true;         // tokens are renamed
  bool partial_order = true;  // a step that no other client can see joins its neighbour
  bool abstraction = true;    // a world that allows more timings, but has fewer states, is tried first
  bool idle_calls = true;     // a call that can only find nothing to do joins the step before it
  bool estimates = true;      // less is kept of a value than a run knows, until that turns out to matter
  bool memo = true;   // a step looks only at the parts of a state that it needs, and is remembered by them
  bool views = true;  // a large search is tried with one client or two, among outsiders; it needs `tokens`
};

struct CheckProgress {
  std::uint64_t states = 0;
  std::uint64_t bytes = 0;
};

struct CheckOptions {
  std::uint64_t max_states = 50'000'000;
  std::optional<Millis> time_limit;
  std::uint64_t max_bytes = std::uint64_t{2} << 30U;
  int jobs = 1;
  Reductions reductions;
  bool graph = false;           // fill in Result::graph; a search too large for that is an InputError
  bool random_shortcut = true;  // try some random runs before a search that may be much larger
  bool random_fallback = true;  // search at random where a design's timing cannot be followed
  const std::atomic<bool>* interrupted = nullptr;
  // Told often, on the calling thread.
  std::function<void(const CheckProgress&)> progress;
  // Told each verdict that is no `unknown` as soon as it is known, on the calling thread.
  std::function<void(const Finding&)> settled;
  // What `max_bytes` bounds. Unless it is set, that is an estimate of what the states take.
  std::function<std::uint64_t()> memory_in_use;

  // What is left of the limits after so many states, for a search that began at `start`.
  [[nodiscard]] CheckOptions less(std::uint64_t states, std::chrono::steady_clock::time_point start) const;
  // The limit that any thread may look at: an interrupt, or the time.
  [[nodiscard]] std::optional<Limit> time_is_up(std::chrono::steady_clock::time_point start) const;
  // Any limit. It also tells of the progress.
  [[nodiscard]] std::optional<Limit> limit_reached(CheckProgress so_far,
                                                   std::chrono::steady_clock::time_point start) const;
};

inline constexpr std::size_t kMostGraphStates = 2'000;

// Throws MistakenRun if the design has a mistake.
Result check(const Design& design, const Scenario& scenario, const CheckOptions& options = {});

}  // namespace locklab
