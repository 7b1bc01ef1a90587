// What keeps the symbols and seals in texts faithful to the tokens and numbers that they stand for.
//
// Two texts are equal in a search just when they are in the real run, provided that neither has a seal, that
// no symbol is ever cut, and that nothing else is ever spelt like one, or like the real value of one. Each
// function here throws Unrepresentable where that would fail, with the cause that may mend it.
#pragma once
#include <string>
#include <string_view>

namespace locklab {

// For a text that is compared with another, or used as a key.
void require_no_seal(std::string_view text);

struct TextGuards {
  bool renames_tokens = false;
  bool reads_wall_clock = false;

  [[nodiscard]] bool is_plain(std::string_view text) const;
  // For an operation whose result may depend on how the text is spelt.
  void require_no_symbol(std::string_view text) const;
  // For a text that was just put together. `sources` has its parts, with something that is no digit between
  // them.
  void require_no_look_alike(std::string_view text, std::string_view sources = {}) const;
  // For comparing two texts by their letters: they must be the same, or differ before any symbol.
  void require_known_order(std::string_view first, std::string_view second) const;
  // The symbols in the first `size` bytes whose real text may have another length, joined. They say how far
  // that place moves in the real text. It must not be inside a symbol.
  [[nodiscard]] std::string tokens_before(std::string_view text, std::size_t size) const;
};

}  // namespace locklab
