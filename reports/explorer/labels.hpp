// What the explorer says of a game's turns and positions.
#pragma once
#include <optional>

#include "reports/words/phrase.hpp"
#include "sim/studies/game.hpp"

namespace locklab {

// On its button.
Phrase turn_label(const Game::Turn& turn, const Scenario& scenario);

// What a client or a server is like in one position.
struct LaneCell {
  Phrase text;
  Phrase detail;                   // what changes while the rest stays, such as a TTL
  std::optional<ClientId> client;  // that holds the lock, or wrote the key
  bool paused = false;
};

// The clients, the servers that the game uses, and the shop.
std::vector<Phrase> lane_names(const Game& game);
std::vector<LaneCell> lane_cells(const State& state, bool with_zookeeper);
bool uses_zookeeper(const Game& game);

}  // namespace locklab
