// Runs a second on one core, and the peak memory so far, which must not grow with the number of runs.
#include "sim/random/random_search.hpp"

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

void search(benchmark::State& state, const char* name, const char* faults) {
  const Design design = built_in(name);
  const Scenario scenario = scenario_of(design, {{"faults", faults}});
  const auto runs = static_cast<std::uint64_t>(state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(random_search(design, scenario, {.runs = runs}));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["runs"] = {static_cast<double>(runs), benchmark::Counter::kIsIterationInvariantRate};
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

BENCHMARK_CAPTURE(search, token_lua_crash, "token-lua", "crash")
    ->Arg(20'000)
    ->Arg(1'000'000)
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(search, watchdog_crash, "watchdog", "crash")->Arg(20'000)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(search, redlock_crash, "redlock", "crash")
    ->Arg(20'000)
    ->Arg(100'000)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace locklab::testing

BENCHMARK_MAIN();
