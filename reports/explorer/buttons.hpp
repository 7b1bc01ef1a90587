// What the explorer says of a turn, on its button.
#pragma once
#include "reports/words/phrase.hpp"
#include "sim/studies/game/game.hpp"

namespace locklab {

Phrase turn_label(const Game::Turn& turn, const Scenario& scenario);

}  // namespace locklab
