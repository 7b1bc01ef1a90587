// Texts whose spelling does not matter, only which of them are equal: tokens, and wall-clock times that an
// exhaustive search keeps open. It renames them, so that states which differ only in their names are one.
//
// A token is short and names its maker, so that a reader of a run can follow it: A01-uuid. An open time has
// as many digits as a real one, but is centuries away.
#pragma once
#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/support/ids.hpp"

namespace locklab {

using Symbol = std::uint16_t;
inline constexpr int kMostSymbols = 1000;
inline constexpr std::size_t kShortestSymbol = 8;
inline constexpr std::size_t kTimeSize = 13;
inline constexpr std::string_view kTokenEnd = "-uuid";

// A time is spelt in milliseconds, in whole seconds, or in seconds with a fraction. The last has a code in
// place of its fraction, which says how that was rounded.
enum class SymbolKind : std::uint8_t { token, time, second, fraction };

// The real text of a fraction with this code or a higher one always has a point.
inline constexpr int kFirstCodeWithPoint = 200;

// Texts of one style are equal just when their times are. It is never zero.
constexpr int style_of(SymbolKind kind, int code = 0) { return static_cast<int>(kind) + code; }

// The number of the `count`th token that a client makes, in a run that renames nothing.
std::int64_t token_number(ClientId maker, int count);

std::string token_text(std::int64_t number);
std::string time_text(Symbol symbol, SymbolKind kind = SymbolKind::time, int code = 0);

struct SymbolPlace {
  std::size_t offset = std::string_view::npos;
  SymbolKind kind{};
  Symbol symbol = 0;

  explicit operator bool() const { return offset != std::string_view::npos; }
  [[nodiscard]] std::size_t end() const;
  [[nodiscard]] int code(std::string_view text) const;  // of a fraction
  void write(char* text, Symbol name) const;
};

// The first symbol that begins at or after `from`. Tokens count only if `tokens` is set.
SymbolPlace find_symbol(std::string_view text, std::size_t from, bool tokens);

// Replaces each symbol of text[from..] by rename(symbol).
template <class Rename>
void rename_symbols(std::span<char> text, std::size_t from, bool tokens, Rename&& rename) {
  const std::string_view view(text.data(), text.size());
  while (from + kShortestSymbol <= text.size()) {
    const SymbolPlace place = find_symbol(view, from, tokens);
    if (!place) return;
    if (const Symbol name = rename(place.symbol); name != place.symbol) place.write(text.data(), name);
    from = place.end();
  }
}

bool has_open_time(std::string_view text);

// Its place in the list, to which it is added if it is not there. That numbers symbols as they are met.
inline Symbol place_among(std::vector<Symbol>& met, Symbol symbol) {
  const auto place = static_cast<Symbol>(std::ranges::find(met, symbol) - met.begin());
  if (place == met.size()) met.push_back(symbol);
  return place;
}

}  // namespace locklab
