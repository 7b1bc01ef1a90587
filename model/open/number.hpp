// A number as an exhaustive search knows it: in a design, in a script, in a reply and in a stored value.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/support/estimates.hpp"
#include "model/support/symbols.hpp"
#include "model/support/time.hpp"

namespace locklab {

struct Number {
  enum class Form : std::uint8_t {
    known,    // `offset`
    linear,   // (plus - minus + offset) * times / per. With one symbol it is a reading, and with two a span
    floored,  // such a span, rounded down
    ceiled,   // or up
    range,    // anything from `low` to `high`
    unread,   // anything
  };
  // A symbolic time, in milliseconds.
  struct Term {
    Symbol symbol = 0;
    std::int64_t grid = 1;  // a wall clock then shows a multiple of this
  };
  // What a counter has done since it last changed.
  enum class Turn : std::uint8_t {
    stepped,
    held_back,  // it has been found short of a limit
    spent,      // the next value has been made of it
  };

  Form form{};
  bool is_integer = true;  // in Lua 5.4
  double offset = 0;

  std::optional<Term> plus;
  std::optional<Term> minus;
  std::int64_t times = 1;
  std::int64_t per = 1;
  // Floats. A quotient is rounded, but still compares as its exact value does with its like and with round
  // constants. Any other rounding has moved the value by at most `slack` milliseconds.
  bool is_quotient = false;
  double slack = 0;
  int residue = 0;  // if not zero, two readings with the same one are rounded alike
  bool is_drawn = false;
  bool was_positive = false;      // when it was sealed. A zone forgets how far apart two old times are
  std::optional<Symbol> read_at;  // of a clock with a drift: what a right one showed
  Drift drift{};

  double low = 0;
  double high = 0;
  bool has_no_fraction = false;  // though it is a float
  double step = 0;               // of a counter
  Turn turn{};
  Estimate estimate;  // that made a range or an unread number, or else its seal

  static Number known(double value, bool integer) { return {.is_integer = integer, .offset = value}; }
  static Number reading(Symbol symbol) { return {.form = Form::linear, .plus = Term{symbol}}; }
  static Number span(Symbol to, Symbol from) {
    return {.form = Form::linear, .plus = Term{to}, .minus = Term{from}};
  }
  static Number unread(Estimate why) { return {.form = Form::unread, .estimate = why}; }

  [[nodiscard]] bool is_known() const { return form == Form::known; }
  [[nodiscard]] bool is_reading() const { return form == Form::linear && plus && !minus; }
  [[nodiscard]] bool is_span() const { return form == Form::linear && plus && minus; }
  [[nodiscard]] bool is_rounded_span() const { return form == Form::floored || form == Form::ceiled; }
  [[nodiscard]] bool is_count() const { return form == Form::range && step != 0; }
  [[nodiscard]] bool is_in_millis() const { return times == 1 && per == 1; }
  // Whether each value that it can have is a whole number.
  [[nodiscard]] bool is_whole() const;
  // Of the distance between its symbols, or of its one symbol.
  [[nodiscard]] std::int64_t grid() const;
  [[nodiscard]] double of_millis(double millis) const {
    return millis * static_cast<double>(times) / static_cast<double>(per);
  }
  [[nodiscard]] double in_millis(double value) const {
    return value * static_cast<double>(per) / static_cast<double>(times);
  }
};

// A seal is all of a number as a text, which no design can spell. Its symbols are renamed as any others are.
std::string seal(const Number& number);
// Of a text that begins with a seal.
Number unseal(std::string_view text);
// The first seal in the text; empty if there is none.
std::string_view find_seal(std::string_view text);

}  // namespace locklab
