// What the explorer says of a game's positions.
#pragma once
#include <optional>
#include <set>

#include "reports/words/phrase.hpp"
#include "sim/studies/game/game.hpp"

namespace locklab {

// What a client or a server is like in one position.
struct LaneCell {
  Phrase text;
  Phrase detail;                   // what changes while the rest stays, such as a TTL
  std::optional<ClientId> client;  // that holds the lock, or wrote the key
  bool paused = false;
};

// The clients, and the servers that the game uses.
class Lanes {
 public:
  explicit Lanes(const Game& game);

  [[nodiscard]] std::vector<Phrase> names() const;
  [[nodiscard]] std::vector<LaneCell> cells(const Game::Position& position) const;

 private:
  // Its replicas have lanes if one may take its place.
  [[nodiscard]] int replicas_of(NodeId server) const;

  const Scenario& scenario_;
  std::set<NodeId> servers_;
};

}  // namespace locklab
