// Open numbers in texts. A text tells as little as its uses allow: nothing, until it is read as a number;
// then that number, as a seal; and only once it is compared as a text, a symbol that equal times share.
#include <fmt/format.h>
#include <cmath>
#include <utility>

#include "model/open/arithmetic.hpp"
#include "model/open/text_guards.hpp"

namespace locklab {
namespace {

constexpr std::int64_t kSecond = 1'000;

// Whether the text has all that the number had, or more than any float of a time does.
bool is_lossless(const Number& number, Notation notation) {
  if (notation.kind == Notation::Kind::word) return true;
  if (notation.kind == Notation::Kind::lua54 && number.is_integer) return true;
  if (notation.kind == Notation::Kind::fixed && number.is_whole()) return true;
  if (number.form != Number::Form::linear) return number.is_whole();
  if (number.offset != std::floor(number.offset) || number.slack >= 0.5) return false;
  const bool in_seconds = number.times == 1 && number.per == kSecond;
  if (notation.kind == Notation::Kind::fixed) return in_seconds && notation.decimals >= 3;
  return in_seconds || (number.is_whole() && (number.is_span() || number.times == 1));
}

// A float in seconds has one of several texts. Those with the same code are equal if their times are.
int fraction_code(const Number& reading, Notation notation) {
  constexpr int kMostDecimals = 6;
  if (notation.kind == Notation::Kind::word) {
    if (reading.slack > 0 && reading.residue == 0) refuse(Obstacle::rounding);
    return reading.residue;
  }
  if (notation.decimals > kMostDecimals) refuse(Obstacle::digits_of_time);
  if (notation.kind == Notation::Kind::lua51) return kFirstCodeWithPoint - 1;
  return kFirstCodeWithPoint + notation.decimals;
}

std::optional<Number> spelt_number(std::string_view text, SymbolPlace place) {
  Number number = Number::reading(place.symbol);
  std::string_view rest = text.substr(place.end());
  if (place.kind == SymbolKind::fraction) {
    const int code = place.code(text);
    number.per = kSecond;
    number.is_integer = false;
    number.is_quotient = true;
    number.residue = code < kFirstCodeWithPoint - 1 ? code : 0;
    number.slack = number.residue == 0 ? 0 : 1.0 / 256;
    return rest.empty() ? std::optional(number) : std::nullopt;
  }
  if (place.kind == SymbolKind::second)
    number = {.form = Number::Form::linear, .plus = {{place.symbol, kSecond}}, .per = kSecond};
  for (; place.kind == SymbolKind::time && rest.starts_with("000") && number.times <= kSecond;
       rest.remove_prefix(3))
    number.times *= kSecond;
  number.is_integer = rest.empty();
  const bool has_no_fraction =
      rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos);
  return has_no_fraction ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<std::string> Arithmetic::text_of(const Number& number, Notation notation) {
  const Estimate unread = here(Estimate::Kind::unread_text);
  if (!number.is_known() && number.form != Number::Form::unread && estimates_.allow(unread))
    return seal(Number::unread(unread));
  return legible_text_of(number, notation);
}

std::optional<std::string> Arithmetic::legible_text_of(const Number& number, Notation notation) {
  if (number.is_known()) return std::nullopt;
  if (number.form == Number::Form::unread) return seal(number);
  if (!is_lossless(number, notation)) {
    if (number.is_reading()) refuse(Obstacle::rounding);
    return std::nullopt;
  }
  const Estimate sealed = here(Estimate::Kind::sealed_text);
  if (!estimates_.allow(sealed))
    return number.is_reading() ? std::optional(spell(number, notation)) : std::nullopt;

  Number kept = number;
  if (notation.kind != Notation::Kind::lua54) kept.is_integer = number.is_whole() && notation.decimals == 0;
  if (kept.form != Number::Form::range) kept.estimate = sealed;
  if (kept.plus && kept.minus) {
    // Bounds are rounded outward, so one that just misses is put to the test.
    const double low = bounds_of(kept).low;
    const bool is_close = kept.slack == 0 && low > -std::abs(kept.of_millis(kept.offset)) / 64;
    kept.was_positive = low > 0 || (is_close && is_below({}, std::as_const(kept), false));
  }
  kept.step = 0;
  kept.read_at.reset();
  kept.drift = {};
  if (notation.kind != Notation::Kind::word && kept.slack > 0) {
    kept.residue = 0;
    if (kept.form == Number::Form::linear && !kept.is_integer) kept.slack = 0;  // the text has rounded it
  }
  // Equal times are one state, whatever sum has made them.
  if (kept.plus && !kept.minus) {
    const auto grid = static_cast<double>(kept.plus->grid);
    const double whole = std::floor(kept.offset / grid) * grid;
    if (whole != 0) kept.plus->symbol = shifted(kept.plus->symbol, whole, whole);
    kept.offset -= whole;
  }
  return seal(kept);
}

std::string Arithmetic::spell(const Number& reading, Notation notation) {
  const bool in_seconds = reading.times == 1 && reading.per == kSecond;
  const bool is_finer = reading.per == 1 && (reading.times == kSecond || reading.times == kSecond * kSecond);
  if (!in_seconds && !is_finer && !reading.is_in_millis()) refuse(Obstacle::digits_of_time);
  if (std::abs(reading.offset) > kLongestOffset) refuse(Obstacle::exact_clock);
  const bool is_whole = reading.is_whole() && reading.slack == 0;
  if (reading.offset != std::floor(reading.offset) || (!is_whole && (!in_seconds || reading.is_integer)))
    refuse(Obstacle::rounding);

  const SymbolKind kind = !in_seconds ? SymbolKind::time
                          : is_whole  ? SymbolKind::second
                                      : SymbolKind::fraction;
  const int code = kind == SymbolKind::fraction ? fraction_code(reading, notation) : 0;
  const auto symbol = static_cast<Symbol>(
      world_.answer({Question::Kind::time_text, reading.plus.value_or(Number::Term{}).symbol,
                     static_cast<std::int64_t>(reading.offset), style_of(kind, code)}));
  std::string text = time_text(symbol, kind, code) + std::to_string(reading.times).substr(1);
  if (kind == SymbolKind::fraction) return text;
  const int decimals = notation.kind == Notation::Kind::lua54 && !reading.is_integer ? 1 : notation.decimals;
  return decimals == 0 ? text : fmt::format("{}.{:0{}}", text, 0, decimals);
}

std::optional<Number> Arithmetic::number_in(std::string_view text) {
  if (const std::string_view sealed = find_seal(text); !sealed.empty()) {
    if (sealed.size() != text.size()) require_no_seal(text);
    Number number = unseal(sealed);
    if (number.plus || number.minus) number.estimate = {};
    return number;
  }
  const SymbolPlace place = find_symbol(text, 0, false);
  if (!place || text.find_first_not_of("0123456789abcdefABCDEFxXpP+-. \t\n\v\f\r") != std::string_view::npos)
    return std::nullopt;
  const std::optional<Number> number = place.offset == 0 ? spelt_number(text, place) : std::nullopt;
  if (!number) refuse(Obstacle::part_of_time);
  return number;
}

}  // namespace locklab
