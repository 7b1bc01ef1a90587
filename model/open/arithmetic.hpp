// What Lua and Redis do with numbers, for those that a search keeps open.
//
// A result is exact where the forms of Number allow. Otherwise it is an estimate, which has every value that
// the real one can have. All of this may throw Unrepresentable.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "model/open/number.hpp"
#include "model/support/obstacles.hpp"
#include "model/support/question.hpp"

namespace locklab {

enum class Operation : std::uint8_t { add, sub, mul, div, idiv, mod, pow, unm, floor, ceil, min, max };

// How a number is made a text.
struct Notation {
  enum class Kind : std::uint8_t {
    word,   // as an argument of a command: all its digits, and no fraction if it is whole
    lua54,  // as tostring does
    lua51,  // likewise
    fixed,  // with `decimals` digits after the point
  };

  Kind kind{};
  int decimals = 0;
};

// Two years. A reading that is moved by no more keeps its number of digits, and a sleep is still allowed.
inline constexpr double kLongestOffset = 1ULL << 36U;

class Arithmetic {
 public:
  // `line` is that of the design on whose behalf it works.
  Arithmetic(Answerer& world, const Estimates& estimates, int line)
      : world_(world), estimates_(estimates), line_(line) {}

  // ---- operations.cpp ----

  // None if the operands must be made exact() first. At least one is not known, and `right` may be unused.
  std::optional<Number> calculate(Operation operation, const Number& left, const Number& right);
  // The same for any operands, which it makes exact if need be. They must be small enough for a double.
  Number result_of(Operation operation, const Number& left, const Number& right = {});

  // ---- ranges.cpp ----

  struct Bounds {
    double low;
    double high;
  };
  Bounds bounds_of(const Number& number);

  // ---- comparisons.cpp ----

  // The answer may narrow or widen an operand that is a counter.
  bool is_below(Number& left, Number& right, bool or_equal);
  bool is_below(const Number& left, const Number& right, bool or_equal);
  bool is_equal(Number& left, Number& right);
  // Each value that it may have is a branch.
  Number exact(const Number& number);
  // A time to wait: a known number, or a span of whole milliseconds that is above zero.
  Number duration(const Number& number);
  // Whether what adds behaviour may be done in this line. If so, the step is noted as doubtful.
  bool may_estimate();
  // Either answer, as an estimate of this line; none if that is not allowed.
  std::optional<bool> guess();

  // ---- counters.cpp ----

  [[nodiscard]] bool may_count() const { return estimates_.allow(here(Estimate::Kind::count)); }
  // The value that `x = x + step` has made of a known one.
  Number start_count(const Number& value, double step);
  // The same, where one of the two is open.
  std::optional<Number> accumulate(Number& value, const Number& step);
  // The variable of a `for` loop, if the loop is long enough to be worth an estimate.
  std::optional<Number> start_loop(double first, double last, double step);
  // Its value in the next turn, if there is one.
  std::optional<Number> next_turn(Number& counter, double last);

  // ---- spelling.cpp ----

  // None if the number must be made exact() first.
  std::optional<std::string> text_of(const Number& number, Notation notation);
  // The same, for a text that is made in order to be read.
  std::optional<std::string> legible_text_of(const Number& number, Notation notation);
  // None if the text has no open number in it, or is no number.
  [[nodiscard]] static std::optional<Number> number_in(std::string_view text);

  [[nodiscard]] Estimate here(Estimate::Kind kind) const { return {kind, line_}; }
  [[nodiscard]] const Estimates& estimates() const { return estimates_; }

 private:
  // operations.cpp
  std::optional<Number> exact_result(Operation operation, const Number& left, const Number& right);
  std::optional<Number> add(const Number& left, const Number& right);
  std::optional<Number> add_linear(const Number& left, const Number& right);
  std::optional<Number> move_by(const Number& linear, const Number& amount);
  std::optional<Number> divide_whole(const Number& left, double divisor);
  std::optional<Number> round(const Number& number, bool up);
  std::optional<Number> round_reading(Number number, bool up);
  // ranges.cpp

  std::optional<Number> range_result(Operation operation, const Number& left, const Number& right);
  // comparisons.cpp
  bool is_negative(const Number& linear, bool or_zero);
  bool is_rounded_below(const Number& rounded, double limit, bool or_equal);
  bool is_below_by_bounds(const Number& left, const Number& right, bool or_equal);
  Number exact_by_halving(const Number& number);
  bool guess(Estimate estimate);
  void doubt(Estimate estimate);

  // counters.cpp
  bool is_short_of(Number& counter, double limit, bool or_at);
  // spelling.cpp
  std::string spell(const Number& reading, Notation notation);

  Symbol shifted(Symbol symbol, double least, double most, std::int64_t grid = 1);

  Answerer& world_;
  const Estimates& estimates_;
  int line_;
};

// The search begins again without the estimate.
[[noreturn]] void refine(Estimate estimate);
[[noreturn]] void refuse(Obstacle obstacle);

Number negated(Number number);
// Of numbers that are known, as floats.
Number known_result(Operation operation, const Number& left, const Number& right);

}  // namespace locklab
