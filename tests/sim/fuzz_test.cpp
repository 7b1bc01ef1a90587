#include "tests/support/fuzz.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "model/spec/catalogue.hpp"
#include "model/support/json_file.hpp"
#include "sim/check/check.hpp"
#include "sim/random/random_search.hpp"
#include "sim/run/replay.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// As in grading, a count of instructions ends a design that computes too much.
void search_briefly(Design design, const Scenario& scenario) {
  design.instructions_left = std::make_shared<std::int64_t>(1'000'000);
  try {
    check(design, scenario, {.max_states = 100, .random_fallback = false});
    sweep(design, scenario, {.runs = 3});
  } catch (const OutOfInstructions&) {
    throw InputError(Diagnostic::verbatim("it computes too much"));
  }
}

TEST(Fuzz, TracesAreReplayedOrRefused) {
  const Design other = built_in("watchdog");
  fuzz(sample_traces(), 300, [&](const std::string& text) {
    const Trace saved = parse_trace(text, "run.json");
    if (!saved.scenario.properties.has(Property::invariant)) replay_against(saved, other);
    const std::string again = trace_text(replay(saved).trace);
    EXPECT_NO_THROW(EXPECT_EQ(trace_text(replay(parse_trace(again, "again.json")).trace), again));
  });
}

TEST(Fuzz, ScenariosAreSearchedOrRefused) {
  const Design design = built_in("token-wait");
  const Samples samples{
      R"({"clients": 2, "threads": 1, "rounds": 1, "attempts": 1, "nodes": 1, "replicas": 1, "faults": "all"})",
      R"({"lease": "3ms", "work": "0ms", "latency": "1ms", "timeout": "1ms", "faults": "all", "budget": 2})",
      R"({"jump": "1ms,-2h", "drift": "90%", "downtime": "1s", "persistence": "everysec", "faults": "all"})",
      R"({"stock": 0, "users": 1, "products": 2, "holders": 1, "property": ["stuck", "duplicate-order"]})"};
  fuzz(samples, 60, [&](const std::string& text) {
    search_briefly(design, scenario_for(design, settings_from_json(parse_json_file(text))));
  });
}

// The exhaustive search reads the bytecode of whatever Lua compiles.
TEST(Fuzz, DesignsAreSearchedOrRefused) {
  Samples samples{token_lock_with(R"(
    local function count(first, ...)
      local rest <close> = setmetatable({ n = select('#', ...), ... }, { __close = function() end })
      for i = rest.n, 1, -1 do first = (first ~ rest[i]) % 7 << 1 // 1 end
      for word in ('a b'):gmatch('%a') do if word == 'b' then goto out end sleep(#word / 2) end
      ::out::
      repeat local was = first; first = (function() return was - 1 end)() until first < 0 or not rest
      return -first ^ 2 .. '', ...
    end
    function acquire(lock)
      local _, held = parallel(function() return count(1, 2, 3) end, function() return take(lock) end)
      return held and now() > 0
    end)")
                      .source};
  samples.resize(10, samples.front());
  for (const BuiltIn& entry : catalogue()) samples.emplace_back(entry.source);
  fuzz(samples, 150, [](const std::string& source) {
    const Design design = design_of(source);
    search_briefly(design, scenario_for(design, {{"clients", "2"}}));
  });
}

}  // namespace
}  // namespace locklab::testing
