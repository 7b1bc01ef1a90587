// The page on which the reader is the scheduler. It embeds a game, and its script only walks that graph.
#pragma once
#include <string>

#include "model/support/language.hpp"
#include "reports/words/phrase.hpp"
#include "sim/studies/game/game.hpp"

namespace locklab {

// Of a game that cannot be won.
Phrase why_unwinnable(const Game& game);

std::string explorer_page(const Game& game, Language language);

}  // namespace locklab
