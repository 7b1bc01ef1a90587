#include "sim/studies/game.hpp"

#include <gmock/gmock.h>

#include "sim/run/record.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Game game_of(std::string_view name, const std::string& faults, Settings flags = {}) {
  const Design design = built_in(name);
  flags.insert({{"clients", "2"}, {"attempts", "1"}, {"faults", faults}});
  return make_game(design, scenario_of(design, flags), Property::oversell);
}

// Takes a game's turn in a run at known times: its choice, and the messages that it delivered at once.
void play_turn(locklab::Run& run, Instant& now, const Game::Turn& turn) {
  now += turn.passes;
  if (!turn.choice) return;
  const ThreadId thread = turn.choice->thread;
  run.take(*turn.choice, now);
  if (turn.choice->move == Move::arrive || turn.choice->move == Move::wake) {
    if (run.find({Move::execute, thread}) != nullptr) run.take({Move::execute, thread}, now);
  }
  if (is_thread_move(turn.choice->move) && run.find({Move::receive, thread}) != nullptr)
    run.take({Move::receive, thread}, now);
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
  EXPECT_EQ(game_of("watchdog", "slow-work").positions.front().to_win, std::nullopt);
  EXPECT_EQ(game_of("fencing", "pause").positions.front().to_win, std::nullopt);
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
