#include "model/support/symbols.hpp"

#include <fmt/core.h>

namespace locklab {
namespace {

constexpr int kLetters = 26;
constexpr std::string_view kTimeStart = "9876598765";
constexpr std::size_t kNameSize = 3;
constexpr std::size_t kTokenSize = kNameSize + kTokenEnd.size();
static_assert(kShortestSymbol == kTokenSize && kTimeSize == kTimeStart.size() + kNameSize);

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
int two_digits(const char* text) { return 10 * (text[0] - '0') + (text[1] - '0'); }

void write_two_digits(char* text, int number) {
  text[0] = static_cast<char>('0' + number / 10);
  text[1] = static_cast<char>('0' + number % 10);
}

}  // namespace

std::int64_t token_number(ClientId maker, int count) {
  const auto initial = maker == kSetupClient ? kLetters - 1 : static_cast<int>(index(maker));
  return std::int64_t{count} * kLetters + initial;
}

std::string token_text(std::int64_t number) {
  return fmt::format("{}{:02}{}", static_cast<char>('A' + number % kLetters), number / kLetters, kTokenEnd);
}

std::string time_text(Symbol symbol) { return fmt::format("{}{:03}", kTimeStart, symbol); }

std::size_t SymbolPlace::end() const { return offset + (kind == SymbolKind::token ? kTokenSize : kTimeSize); }

void SymbolPlace::write(char* text, Symbol name) const {
  char* start = text + offset + (kind == SymbolKind::token ? 0 : kTimeStart.size());
  *start = static_cast<char>(kind == SymbolKind::token ? 'A' + name % kLetters : '0' + name / 100);
  write_two_digits(start + 1, kind == SymbolKind::token ? name / kLetters : name % 100);
}

SymbolPlace find_symbol(std::string_view text, std::size_t from, bool tokens) {
  for (std::size_t at = from; at + kTokenSize <= text.size(); ++at) {
    const char* here = text.data() + at;
    if (!is_digit(here[1]) || !is_digit(here[2])) continue;
    if (tokens && here[0] >= 'A' && here[0] <= 'Z' && text.substr(at + kNameSize).starts_with(kTokenEnd)) {
      const int number = two_digits(here + 1) * kLetters + (here[0] - 'A');
      if (number < kMostSymbols) return {at, SymbolKind::token, static_cast<Symbol>(number)};
    }
    if (at + kTimeSize <= text.size() && text.substr(at).starts_with(kTimeStart)) {
      const char* name = here + kTimeStart.size();
      if (!is_digit(name[0]) || !is_digit(name[1]) || !is_digit(name[2])) continue;
      return {at, SymbolKind::time, static_cast<Symbol>(100 * (name[0] - '0') + two_digits(name + 1))};
    }
  }
  return {};
}

bool has_open_time(std::string_view text) { return static_cast<bool>(find_symbol(text, 0, false)); }

}  // namespace locklab
