// What keeps the symbols in a design's texts faithful to the tokens and times that they stand for.
//
// Two texts are equal in a search just when they are in the real run, provided that no symbol is ever cut,
// and that nothing else is ever spelt like one, or like the real value of one. Each function here throws
// Unrepresentable where that would fail: with the cause `tokens` if real tokens may mend it, and otherwise
// with `time`.
#pragma once
#include <string>
#include <string_view>

#include "model/lua/source/compiled_design.hpp"

namespace locklab {

// For an operation whose result may depend on how the text is spelt.
void require_no_symbol(const CompiledDesign& design, std::string_view text);

// For a text that was just put together. `sources` has its parts, with something that is no digit between
// them.
void require_no_look_alike(const CompiledDesign& design, std::string_view text,
                           std::string_view sources = {});

// For comparing two texts by their letters: they must be the same, or differ before any symbol.
void require_known_order(const CompiledDesign& design, std::string_view first, std::string_view second);

// The tokens in the first `size` bytes, joined. A real token may be longer than its symbol, so they say how
// far that place moves in the real text. It must not be inside a symbol.
std::string tokens_before(const CompiledDesign& design, std::string_view text, std::size_t size);

}  // namespace locklab
