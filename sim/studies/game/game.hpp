// A scenario as a game, in which a reader is the scheduler: every position, and the turns that lead on from
// it.
//
// It is coarser than an exhaustive search, so that it can be played and embedded in a page: time passes up to
// the next instant at which something is due or expires, and chance mostly gives its least.
#pragma once
#include <optional>
#include <vector>

#include <memory>
#include "model/servers/server.hpp"
#include "model/spec/design.hpp"
#include "model/trace/event.hpp"
#include "model/trace/trace.hpp"
#include "model/world/choice.hpp"

namespace locklab {

struct Game {
  struct Turn {
    std::optional<Choice> choice;  // none: time passes
    Millis passes{};
    std::vector<Event> events;  // their times count from the position that the turn leaves
    Schedule choices;           // that one, and those that follow at once, with their draws
    int outcome = 0;            // from 1, if chance gives the choice several
    std::size_t to = 0;
    // If it wins: a run with the same faults and the same fates of keys as any game that ends so. Null if the
    // win needs a sleep that is longer than was asked.
    std::shared_ptr<const Trace> counterexample;
  };

  struct Client {
    bool running = false;
    bool finished = false;
    bool crashed = false;
    bool paused = false;
    bool inside = false;
  };

  struct Position {
    std::vector<Client> clients;
    std::vector<Description> servers;  // their moments count from now
    bool won = false;
    std::optional<std::size_t> to_win;  // the fewest turns
    std::vector<Turn> turns;
    // A shortest way here ends with this turn of that position.
    std::size_t parent = 0;
    std::size_t parents_turn = 0;
  };

  Design design;
  Scenario scenario;
  Property goal{};
  std::vector<Event> setup;
  std::vector<Position> positions;     // the first is the start
  Verdict checked = Verdict::unknown;  // what an exhaustive search says of the goal

  [[nodiscard]] bool can_be_won() const { return positions.front().to_win.has_value(); }
};

// The turns of a shortest way from the start.
std::vector<const Game::Turn*> way_to(const Game& game, std::size_t place);

struct GameLimits {
  std::size_t positions = 0;
  bool offers_outcomes = false;  // of a draw among two or three
  bool oversleeps = false;       // time does not stop for the sleep of a request that holds nothing
};

// The goal is to violate `goal`. None if the game is past its limits. Throws an InputError for a design whose
// timing it cannot follow.
std::optional<Game> make_game(const Design& design, Scenario scenario, Property goal, GameLimits limits);

}  // namespace locklab
