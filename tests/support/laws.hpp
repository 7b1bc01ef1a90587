// Laws that tie `check` to other searches of the same design. Each compares `checked`, which is a
// result of bounded_check, with a second opinion. They throw MistakenRun if that meets a mistake in the
// design.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "sim/check/check.hpp"
#include "tests/support/invented.hpp"

namespace locklab::testing {

// How the verdicts of `check` fared against a second opinion.
struct Comparison {
  int agreed = 0;
  int undecided = 0;                   // one of the two has no verdict
  std::vector<std::string> conflicts;  // one says `holds`, and the other `violated`

  void add(const Finding& checked, Verdict second, std::string_view by);
  Comparison& operator+=(const Comparison& other);
};

// Where a search gives up. Most of the time of an endless one goes in Lua.
struct SearchSize {
  std::uint64_t states = 0;
  std::int64_t instructions = 0;
};

// With no random search to fall back on, so that each verdict is the exhaustive search's own.
Result bounded_check(const Design& design, const Scenario& scenario, std::uint64_t states,
                     Reductions reductions = {});

// `test` never breaks what `check` passed.
Comparison compare_with_random_runs(const Result& checked, std::uint64_t runs);

// Switching off a reduction changes no verdict.
Comparison compare_without_reductions(const Result& checked, SearchSize size);

// What is proved for any number of clients is violated by none from 2 to `most`.
Comparison compare_with_more_clients(const Result& checked, SearchSize size, int most);

// What a view proves is violated neither in `checked`, nor by one client more.
Comparison compare_with_views(const Result& checked, SearchSize size);

// Widening a bound never loses a violation. It tries two of the widenings, which `seed` picks.
Comparison compare_with_wider_bounds(const Invention& invention, const Result& checked, SearchSize size,
                                     std::uint64_t seed);

}  // namespace locklab::testing
