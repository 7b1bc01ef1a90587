#include "sim/studies/game/plan.hpp"

#include <gmock/gmock.h>

#include "model/spec/catalogue.hpp"
#include "sim/run/record.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Game game_of(std::string_view name, const std::string& faults, Settings flags = {}) {
  flags.insert({{"clients", "2"}, {"attempts", "1"}, {"faults", faults}, {"property", "oversell"}});
  return plan_game(built_in(name), flags);
}

void play_turn(locklab::Run& run, Instant& now, const Game::Turn& turn) {
  now += turn.passes;
  if (!turn.choice) return;
  for (const TimedChoice& step : turn.choices) run.take(step.choice, now, step.draws);
}

TEST(Game, TheHintsLeadToARunThatOversellsFromScratch) {
  for (const auto& [name, fault] : {std::pair("token-lua", "pause"),
                                    {"watchdog", "failover"},
                                    {"getset", "slow-work"},
                                    {"zookeeper", "pause"}}) {
    const Game game = game_of(name, fault);
    const Recording recording = record_run(game.design, game.scenario, nullptr, [&](locklab::Run& run) {
      Instant now{};
      for (const Game::Position* at = game.positions.data(); !at->won;) {
        const auto hinted = std::ranges::find_if(at->turns, [&](const Game::Turn& turn) {
          return game.positions[turn.to].to_win == at->to_win.value() - 1;
        });
        play_turn(run, now, *hinted);
        at = &game.positions[hinted->to];
      }
    });
    EXPECT_TRUE(recording.violated.has(Property::oversell)) << name;
  }
}

TEST(Game, ALockThatHoldsCannotBeBeaten) {
  for (const Game& game :
       {game_of("watchdog", "slow-work"), game_of("fencing", "pause"), game_of("spin-lock", "none")}) {
    EXPECT_FALSE(game.can_be_won());
    EXPECT_EQ(game.checked, Verdict::holds);
  }
}

TEST(Game, OfEveryDesignWithAFlawCanBeWonByThatFlaw) {
  for (const BuiltIn& entry : catalogue()) {
    const Design design = built_in(entry.name);
    const Claim* lesson = claim_of_lesson(design);
    const Game game = plan_game(design, {});
    if (lesson == nullptr) continue;
    EXPECT_TRUE(lesson->violated.has(game.goal)) << entry.name;
    EXPECT_TRUE(game.can_be_won()) << entry.name;
  }
}

TEST(Game, TheGoalIsTheFirstPropertyAndMessagesTakeTheLatency) {
  const Game game =
      game_of("token-lua", "none", {{"property", "foreign-release,oversell"}, {"latency", "5ms"}});
  EXPECT_EQ(game.goal, Property::foreign_release);
  EXPECT_TRUE(std::ranges::any_of(game.positions, [](const Game::Position& position) {
    return std::ranges::count(position.turns, Millis{5}, &Game::Turn::passes) > 0;
  }));
}

TEST(Game, ItsEventsHaveTheWordsOfEachCall) {
  int sent = 0;
  const Game game = game_of("token-lua", "lost-reply");
  for (const Game::Position& position : game.positions) {
    for (const Game::Turn& turn : position.turns) {
      for (const Event& event : turn.events) {
        const auto* call = std::get_if<event::Sent>(&event.what);
        if (call == nullptr) continue;
        ++sent;
        ASSERT_FALSE(call->call.words.empty());
      }
    }
  }
  EXPECT_GT(sent, 0);
}

TEST(Game, OneThatIsTooLargeSaysWhatToReduce) {
  EXPECT_THAT([] { game_of("token-lua", "all", {{"clients", "6"}}); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("--clients 2")));
}

}  // namespace
}  // namespace locklab::testing
