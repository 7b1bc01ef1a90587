// Chooses what the user has left open of a game, so that it is small and can be won (docs/explorer.md).
#pragma once
#include "sim/studies/game/game.hpp"

namespace locklab {

// The goal is the first property in `given`, or else the failure of the design's lesson. Throws an InputError
// that says what to reduce if no game is small enough.
Game plan_game(const Design& design, const Settings& given);

}  // namespace locklab
