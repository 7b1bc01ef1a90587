// Lua text as a list of words, for what can be read off it without a parser.
#pragma once
#include <string>
#include <vector>

#include "model/lua/source/source_text.hpp"

namespace locklab {

// The names, numbers and single signs of the code, with `==` as one. Two empty words go before, and one
// after.
std::vector<std::string> code_words(const std::vector<LexedLine>& lines);

}  // namespace locklab
