// Replays random runs of built-in designs on real servers, and counts the runs a second and the mismatches.
// Usage: real_benchmark DESIGN,...|all RUNS [server=PATH] [SETTING=VALUE...]
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "model/spec/catalogue.hpp"
#include "model/support/text.hpp"
#include "real/replay/real_replay.hpp"
#include "sim/random/random_search.hpp"
#include "tests/support/designs.hpp"

int main(int argc, char** argv) {
  using namespace locklab;
  const std::span arguments(argv, argc);
  if (argc < 3) return 2;
  const auto names = split(arguments[1], ',');
  Settings settings;
  for (const std::string_view setting : arguments.subspan(3))
    settings.emplace(setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1));
  const RealReplay real(settings["server"]);
  settings.erase("server");
  for (const BuiltIn& built_in : catalogue()) {
    if (names.front() != "all" && std::ranges::count(names, built_in.name) == 0) continue;
    const Design design = testing::built_in(built_in.name);
    const Scenario scenario = real.narrowed(scenario_for(design, settings));
    try {
      const Stats stats =
          sweep(design, scenario,
                {.runs = std::stoull(arguments[2]), .conformance = real.conformance_checks(scenario)})
              .stats;
      fmt::print("{:32} {:6.0f} runs/s\n", design.name, static_cast<double>(stats.runs) / stats.seconds);
    } catch (const Mismatch& mismatch) {
      fmt::print("{}: {}\n", design.name, mismatch.what());
    }
  }
  const RealStats total = real.stats();
  fmt::print("{} {}: {} runs, {} commands, {} mismatches\n", total.name, total.server, total.runs,
             total.commands, total.mismatches);
  return total.mismatches == 0 ? 0 : 1;
}
