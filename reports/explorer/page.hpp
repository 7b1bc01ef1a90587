// The page on which the reader is the scheduler. It embeds a game, and its script only walks that graph.
#pragma once
#include <string>

#include "model/support/language.hpp"
#include "sim/studies/game.hpp"

namespace locklab {

std::string explorer_page(const Game& game, Language language);

}  // namespace locklab
