#include "model/open/number.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace locklab {
namespace {

constexpr std::string_view kSealStart = "\x1B{";
constexpr char kSealEnd = '}';

void lay_out(auto& number, auto& way) {
  way(number.form, number.is_integer, number.offset, number.plus, number.minus, number.times, number.per);
  way(number.is_quotient, number.slack, number.residue, number.is_drawn, number.was_positive, number.read_at,
      number.drift);
  way(number.low, number.high, number.has_no_fraction, number.step, number.turn, number.estimate.kind,
      number.estimate.line);
}

// Only symbols have digits. Any other field is small letters, one for four bits, and then a comma.
struct Sealer {
  void operator()(const auto&... fields) { (put(fields), ...); }

  void put_bits(std::uint64_t bits) {
    for (; bits != 0; bits >>= 4U) text += static_cast<char>('a' + (bits & 15U));
    text += ',';
  }
  void put(auto field) { put_bits(static_cast<std::uint64_t>(field)); }
  // Turned, so that the zeros of a round number come last.
  void put(double field) { put_bits(__builtin_bswap64(std::bit_cast<std::uint64_t>(field + 0.0))); }
  void put(std::optional<Symbol> symbol) { text += (symbol ? time_text(*symbol) : "") + ','; }
  void put(std::optional<Number::Term> term) {
    put(term ? std::optional(term->symbol) : std::nullopt);
    if (term) put(term->grid);
  }

  std::string text{kSealStart};
};

struct Unsealer {
  void operator()(auto&... fields) { (take(fields), ...); }

  std::string_view take_field() {
    const std::string_view field = text.substr(0, text.find(','));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return field;
  }
  std::uint64_t take_bits() {
    std::uint64_t bits = 0;
    for (unsigned shift = 0; const char letter : take_field()) {
      bits |= static_cast<std::uint64_t>(letter - 'a') << (shift % 64);
      shift += 4;
    }
    return bits;
  }
  template <class Field>
  void take(Field& field) {
    field = static_cast<Field>(take_bits());
  }
  void take(double& field) { field = std::bit_cast<double>(__builtin_bswap64(take_bits())); }
  void take(std::optional<Symbol>& symbol) {
    if (const SymbolPlace place = find_symbol(take_field(), 0, false)) symbol = place.symbol;
  }
  void take(std::optional<Number::Term>& term) {
    std::optional<Symbol> symbol;
    take(symbol);
    if (symbol) take(term.emplace(Number::Term{*symbol}).grid);
  }

  std::string_view text;
};

}  // namespace

std::int64_t Number::grid() const { return std::gcd(plus ? plus->grid : 0, minus ? minus->grid : 0); }

bool Number::is_whole() const {
  if (form == Form::known) return offset == std::floor(offset);
  if (is_integer || has_no_fraction || is_rounded_span()) return true;
  return form == Form::linear && slack == 0 && grid() % per == 0 && std::fmod(of_millis(offset), 1) == 0;
}

std::string seal(const Number& number) {
  Sealer sealer;
  lay_out(number, sealer);
  return sealer.text + kSealEnd;
}

Number unseal(std::string_view text) {
  Number number;
  Unsealer unsealer{text.substr(kSealStart.size())};
  lay_out(number, unsealer);
  return number;
}

std::string_view find_seal(std::string_view text) {
  const std::size_t start = text.find(kSealStart);
  if (start == std::string_view::npos) return {};
  const std::size_t end = text.find(kSealEnd, start);
  return text.substr(start, end == std::string_view::npos ? end : end + 1 - start);
}

}  // namespace locklab
