// A scenario as a game, in which a reader is the scheduler: every position, and the turns that lead on from
// it.
//
// It is coarser than an exhaustive search, so that it can be played and embedded in a page. A message takes
// no time, time passes up to the next instant at which something is due or expires, and chance gives its
// least.
#pragma once
#include <optional>
#include <vector>

#include "model/servers/server.hpp"
#include "model/spec/design.hpp"
#include "model/trace/event.hpp"
#include "model/world/choice.hpp"

namespace locklab {

inline constexpr std::size_t kMostPositions = 40'000;

struct Game {
  struct Turn {
    std::optional<Choice> choice;  // none: time passes
    Millis passes{};
    std::vector<Event> events;  // their times count from the position that the turn leaves
    std::size_t to = 0;
  };

  struct Client {
    bool running = false;
    bool finished = false;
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
  std::vector<Position> positions;  // the first is the start
};

// The goal is to violate `goal`, which must be a property of safety. Throws an InputError that says what to
// reduce if there are more than kMostPositions, and one for a design whose timing it cannot follow.
Game make_game(const Design& design, Scenario scenario, Property goal);

}  // namespace locklab
