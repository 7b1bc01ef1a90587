#include "model/lua/atoms.hpp"

#include <fmt/core.h>

namespace locklab {
namespace {

constexpr int kLetters = 26;
constexpr std::string_view kTimeStart = "9876598765";
constexpr std::size_t kNameSize = 3;
constexpr std::size_t kTokenSize = kNameSize + kTokenEnd.size();
static_assert(kShortestAtom == kTokenSize && kTimeSize == kTimeStart.size() + kNameSize);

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

std::string time_text(Atom atom) { return fmt::format("{}{:03}", kTimeStart, atom); }

std::size_t AtomPlace::end() const { return offset + (kind == AtomKind::token ? kTokenSize : kTimeSize); }

void AtomPlace::write(char* text, Atom name) const {
  char* start = text + offset + (kind == AtomKind::token ? 0 : kTimeStart.size());
  *start = static_cast<char>(kind == AtomKind::token ? 'A' + name % kLetters : '0' + name / 100);
  write_two_digits(start + 1, kind == AtomKind::token ? name / kLetters : name % 100);
}

AtomPlace find_atom(std::string_view text, std::size_t from, bool tokens) {
  for (std::size_t at = from; at + kTokenSize <= text.size(); ++at) {
    const char* here = text.data() + at;
    if (!is_digit(here[1]) || !is_digit(here[2])) continue;
    if (tokens && here[0] >= 'A' && here[0] <= 'Z' && text.substr(at + kNameSize).starts_with(kTokenEnd)) {
      const int number = two_digits(here + 1) * kLetters + (here[0] - 'A');
      if (number < kMostAtoms) return {at, AtomKind::token, static_cast<Atom>(number)};
    }
    if (at + kTimeSize <= text.size() && text.substr(at).starts_with(kTimeStart)) {
      const char* name = here + kTimeStart.size();
      if (!is_digit(name[0]) || !is_digit(name[1]) || !is_digit(name[2])) continue;
      return {at, AtomKind::time, static_cast<Atom>(100 * (name[0] - '0') + two_digits(name + 1))};
    }
  }
  return {};
}

bool has_open_time(std::string_view text) { return static_cast<bool>(find_atom(text, 0, false)); }

}  // namespace locklab
