#include "model/lua/programs/machines.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <random>

#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// Each step goes on from some earlier one, with a reply that the process keeps.
void expect_snapshots_to_change_nothing(int bytes_a_step, int steps) {
  const Design design = design_of("local kSize = " + std::to_string(bytes_a_step) + R"(
    function acquire(lock)
      local seen, last = {}, ''
      while true do
        local reply = redis.call('GET', #seen .. ':' .. last:sub(1, 3))
        last = reply:rep(kSize)
        seen[#seen + 1], seen[reply] = reply, true
      end
    end
    function release() end)");
  const CompiledDesign compiled(design, Values::exact_comparable);
  const Scenario scenario = scenario_of(design);
  Machines replaying(compiled, scenario, Machines::Use::runs);
  Machines restoring(compiled, scenario, Machines::Use::search);
  const Machines::More zero = [](const Question&) { return 0; };
  std::mt19937 bits(1);
  std::deque<History> history;
  for (int count = 0; count < steps; ++count) {
    History& step = count == 0 ? history.emplace_back(History{.input = start_request()})
                               : history.emplace_back(History{.before = &history[bits() % history.size()],
                                                              .input = Reply::text(std::to_string(count))});
    std::vector<Action> actions;
    const std::string expected = replaying.run(step, zero, actions).fingerprint().bytes;
    ASSERT_EQ(restoring.run(step, zero, actions).fingerprint().bytes, expected) << count;
    ASSERT_TRUE(count == 0 || expected.find(std::to_string(count)) != std::string::npos);
    restoring.keep(step);
  }
}

TEST(Machines, ASnapshotHasWhatAReplayHas) { expect_snapshots_to_change_nothing(1, 200); }

TEST(Machines, SnapshotsMayBeDroppedOrTooLargeToTake) { expect_snapshots_to_change_nothing(20'000, 100); }

}  // namespace
}  // namespace locklab::testing
