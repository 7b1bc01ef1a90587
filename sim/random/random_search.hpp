// Property-based search: many random schedules, and the shrunk counterexample of each violated property.
// The result depends on the design, the scenario, `runs` and `seed`, and never on `jobs`.
#pragma once
#include <cstdint>
#include <functional>
#include <map>
#include <set>

#include "sim/random/shard.hpp"
#include "sim/run/conformance_check.hpp"
#include "sim/run/result.hpp"

namespace locklab {

// Each property's first few violations are shrunk, since one alone may be stuck at a poor minimum.
inline constexpr std::size_t kShrunkEach = 4;

struct SearchOptions {
  std::uint64_t runs = 20'000;
  std::uint64_t seed = 1;
  int jobs = 1;
  Shard shard;  // of the runs
  // If set, a conformance check sees every run, and then each counterexample. What it throws ends the search.
  ConformanceFactory conformance;
  // Told now and then, by one thread at a time, how many runs are done.
  std::function<void(std::uint64_t)> progress;
  // Asked before each run, by any thread. On a yes the search reports the runs that it has made.
  std::function<bool()> should_stop;
  std::size_t shrunk_each = kShrunkEach;  // or fewer
  std::size_t long_searches = 6;          // for a loop, where a short one is undecided
  // No more runs are made once each property has `shrunk_each` violations. The stats then depend on `jobs`.
  bool ends_when_violated = false;
};

// What the runs showed. A run is known by its number, since that and the seed give it again.
struct Sweep {
  Stats stats;
  std::map<Property, std::set<std::uint64_t>> violations;  // the first few runs that violate each
  // The first few that ended with somebody still waiting. explain() searches them for a loop.
  std::map<Property, std::set<std::uint64_t>> unserved;
  // Those of one shard that says that they have a loop. They may come after the first few.
  std::map<Property, std::set<std::uint64_t>> looping;
  Properties exercised;  // see Result

  void note(Property property, std::uint64_t run);
  void note_unserved(Property property, std::uint64_t run);
  // The sweeps of all shards add up, in any order, to the sweep of the whole search.
  void add(const Sweep& other);
};

// Throws MistakenRun if the design has a mistake.
Result random_search(const Design& design, const Scenario& scenario, const SearchOptions& options);

// The two halves of random_search, for a scenario that has been fitted to the design. The second shrinks the
// violations; a run that does not violate what `swept` says of it is an InputError.
Sweep sweep(const Design& design, const Scenario& scenario, const SearchOptions& options);
Result explain(const Design& design, const Scenario& scenario, const SearchOptions& options,
               const Sweep& swept);

}  // namespace locklab
