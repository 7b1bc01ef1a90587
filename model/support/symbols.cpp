#include "model/support/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

namespace locklab {
namespace {

constexpr int kLetters = 26;
// By SymbolKind: what comes before a symbol's name, and the size of all of it.
constexpr std::array<std::string_view, 4> kStarts{"", "9876598765", "9876501", "9876502"};
constexpr std::array<std::size_t, 4> kSizes{kShortestSymbol, kTimeSize, 10, 14};
constexpr std::size_t kNameSize = 3;
constexpr std::size_t kTokenSize = kNameSize + kTokenEnd.size();
static_assert(kShortestSymbol == kTokenSize && kTimeSize == kStarts[1].size() + kNameSize);

std::string_view start_of(SymbolKind kind) { return kStarts.at(static_cast<std::size_t>(kind)); }

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
int two_digits(const char* text) { return 10 * (text[0] - '0') + (text[1] - '0'); }

std::optional<int> three_digits(std::string_view text) {
  if (text.size() < kNameSize || !std::all_of(text.begin(), text.begin() + kNameSize, is_digit))
    return std::nullopt;
  return 100 * (text[0] - '0') + two_digits(&text[1]);
}

SymbolPlace time_at(std::string_view text, std::size_t at) {
  for (const SymbolKind kind : {SymbolKind::time, SymbolKind::second, SymbolKind::fraction}) {
    if (!text.substr(at).starts_with(start_of(kind))) continue;
    const std::string_view rest = text.substr(at + start_of(kind).size());
    const std::optional<int> name = three_digits(rest);
    if (name && (kind != SymbolKind::fraction ||
                 (rest.substr(kNameSize).starts_with('.') && three_digits(rest.substr(kNameSize + 1)))))
      return {at, kind, static_cast<Symbol>(*name)};
  }
  return {};
}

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

std::string time_text(Symbol symbol, SymbolKind kind, int code) {
  const std::string text = fmt::format("{}{:03}", start_of(kind), symbol);
  return kind == SymbolKind::fraction ? fmt::format("{}.{:03}", text, code) : text;
}

std::size_t SymbolPlace::end() const { return offset + kSizes.at(static_cast<std::size_t>(kind)); }

int SymbolPlace::code(std::string_view text) const {
  return three_digits(text.substr(end() - kNameSize)).value_or(0);
}

void SymbolPlace::write(char* text, Symbol name) const {
  char* start = text + offset + start_of(kind).size();
  *start = static_cast<char>(kind == SymbolKind::token ? 'A' + name % kLetters : '0' + name / 100);
  write_two_digits(start + 1, kind == SymbolKind::token ? name / kLetters : name % 100);
}

SymbolPlace find_symbol(std::string_view text, std::size_t from, bool tokens) {
  for (std::size_t at = from; at + kTokenSize <= text.size(); ++at) {
    const char* here = text.data() + at;
    // Its second and third characters are digits, so one that is none rules out two places.
    if (!is_digit(here[2])) {
      ++at;
      continue;
    }
    if (!is_digit(here[1])) continue;
    if (tokens && here[0] >= 'A' && here[0] <= 'Z' && text.substr(at + kNameSize).starts_with(kTokenEnd)) {
      const int number = two_digits(here + 1) * kLetters + (here[0] - 'A');
      if (number < kMostSymbols) return {at, SymbolKind::token, static_cast<Symbol>(number)};
    }
    if (here[0] != '9') continue;
    if (const SymbolPlace time = time_at(text, at)) return time;
  }
  return {};
}

bool has_open_time(std::string_view text) { return static_cast<bool>(find_symbol(text, 0, false)); }

}  // namespace locklab
