// Comparisons of open numbers, and what is found out by them.
#include <cmath>
#include <utility>

#include "model/open/arithmetic.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

void Arithmetic::doubt(Estimate estimate) {
  if (estimate) world_.answer({Question::Kind::doubt, static_cast<int>(estimate.kind), estimate.line});
}

bool Arithmetic::may_estimate() {
  const Estimate estimate = here(Estimate::Kind::range);
  if (estimates_.level != Estimates::Level::all || !estimates_.allow(estimate)) return false;
  doubt(estimate);
  return true;
}

std::optional<bool> Arithmetic::guess() {
  return may_estimate() ? std::optional(world_.answer({Question::Kind::guess}) != 0) : std::nullopt;
}

bool Arithmetic::guess(Estimate estimate) {
  if (estimates_.level != Estimates::Level::all) refine(estimate);
  doubt(estimate);
  return world_.answer({Question::Kind::guess}) != 0;
}

bool Arithmetic::is_below(Number& left, Number& right, bool or_equal) {
  const bool left_counts = left.is_count() && right.is_known() && std::isfinite(right.offset);
  if (!left_counts && !(right.is_count() && left.is_known() && std::isfinite(left.offset)))
    return is_below(std::as_const(left), std::as_const(right), or_equal);
  Number& counter = left_counts ? left : right;
  const double limit = (left_counts ? right : left).offset;
  return left_counts == (counter.step > 0) ? is_short_of(counter, limit, or_equal)
                                           : !is_short_of(counter, limit, !or_equal);
}

bool Arithmetic::is_equal(Number& left, Number& right) {
  // A counter is first asked whether it has got there.
  const bool rises_on_left = left.step > 0 || right.step < 0;
  Number& lower = rises_on_left ? left : right;
  Number& upper = rises_on_left ? right : left;
  return is_below(upper, lower, true) && is_below(lower, upper, true);
}

bool Arithmetic::is_below(const Number& left, const Number& right, bool or_equal) {
  if (left.is_known() && right.is_known())
    return or_equal ? left.offset <= right.offset : left.offset < right.offset;
  if (left.form == Number::Form::unread) refine(left.estimate);
  if (right.form == Number::Form::unread) refine(right.estimate);
  if (std::isnan(left.offset) || std::isnan(right.offset)) return false;
  if (std::isinf(left.offset) || std::isinf(right.offset)) return left.offset < right.offset;
  if (left.is_rounded_span() && right.is_known()) return is_rounded_below(left, right.offset, or_equal);
  if (right.is_rounded_span() && left.is_known()) return !is_rounded_below(right, left.offset, !or_equal);

  // Beside a whole number a fraction can be rounded, and the difference then is not.
  if (right.is_known() && !right.is_whole() && left.is_whole())
    return is_below(left, Number::known(std::floor(right.offset), true), true);
  if (left.is_known() && !left.is_whole() && right.is_whole())
    return is_below(Number::known(std::ceil(left.offset), true), right, true);

  // A reading is so far from any span or plain number that its bounds say more than a difference would.
  const auto is_date = [](const Number& it) { return it.form == Number::Form::linear && !it.is_span(); };
  const std::optional<Number> difference =
      is_date(left) == is_date(right) ? add(left, negated(right)) : std::nullopt;
  if (difference && difference->is_span()) return is_negative(*difference, or_equal);
  if (difference) return is_below(*difference, Number{}, or_equal);
  return is_below_by_bounds(left, right, or_equal);
}

bool Arithmetic::is_negative(const Number& linear, bool or_zero) {
  const auto grid = static_cast<double>(linear.grid());
  const auto is_at_most = [&](double millis) {
    return world_.answer({linear.is_drawn ? Question::Kind::draw_at_most : Question::Kind::at_most,
                          linear.plus.value_or(Number::Term{}).symbol,
                          linear.minus.value_or(Number::Term{}).symbol, static_cast<std::int64_t>(millis),
                          linear.grid()}) != 0;
  };
  const auto last_before = [&](double millis) { return (std::ceil(millis / grid) - 1) * grid; };
  const auto last_up_to = [&](double millis) { return std::floor(millis / grid) * grid; };
  if (linear.slack == 0)
    return is_at_most(or_zero ? last_up_to(-linear.offset) : last_before(-linear.offset));

  const double surely = last_before(-linear.offset - linear.slack);
  const double perhaps = last_up_to(-linear.offset + linear.slack);
  if (is_at_most(surely)) return true;
  if (perhaps == surely || !is_at_most(perhaps)) return false;
  const std::optional<bool> rounded_so = guess();
  if (!rounded_so) refuse(Obstacle::rounding);
  return *rounded_so;
}

bool Arithmetic::is_rounded_below(const Number& rounded, double limit, bool or_equal) {
  const double most = or_equal ? std::floor(limit) : std::ceil(limit) - 1;
  const bool up = rounded.form == Number::Form::ceiled;
  Number span = rounded;
  span.form = Number::Form::linear;
  const double millis = span.in_millis(up ? most : most + 1);
  if (std::abs(millis) > static_cast<double>(kNoBound.count())) return millis > 0;
  span.offset -= millis;
  return is_negative(span, up);
}

bool Arithmetic::is_below_by_bounds(const Number& left, const Number& right, bool or_equal) {
  const Bounds first = bounds_of(left);
  const Bounds second = bounds_of(right);
  if (or_equal ? first.high <= second.low : first.high < second.low) return true;
  if (or_equal ? first.low > second.high : first.low >= second.high) return false;
  for (const Number* side : {&left, &right}) {
    if (side->form == Number::Form::range) return guess(side->estimate);
  }
  if (const std::optional<bool> either = guess()) return *either;
  if (left.is_reading() != right.is_reading() && (left.is_known() || right.is_known()))
    refuse(Obstacle::fixed_date);
  const Number one = exact(left);
  return is_below(one, exact(right), or_equal);
}

Number Arithmetic::exact(const Number& number) {
  if (number.is_known()) return number;
  if (!number.plus && !number.minus) refine(number.estimate);
  if (!number.plus || !number.minus) refuse(Obstacle::exact_clock);
  if (number.is_rounded_span() || (number.grid() > 1 && number.is_whole())) return exact_by_halving(number);
  if (number.slack > 0 || number.is_quotient) refuse(Obstacle::rounding);
  const std::int64_t millis =
      world_.answer({Question::Kind::distance, number.plus->symbol, number.minus->symbol});
  return Number::known(number.of_millis(static_cast<double>(millis) + number.offset), number.is_integer);
}

Number Arithmetic::exact_by_halving(const Number& number) {
  constexpr double kMostValues = 128;
  auto [low, high] = bounds_of(number);
  // Where no guess is made, times are known, and nothing branches.
  if (std::isinf(high - low) || (high - low > kMostValues && estimates_.level != Estimates::Level::unused))
    refuse(Obstacle::many_values);
  for (low = std::floor(low), high = std::ceil(high); low < high;) {
    const double middle = std::floor((low + high) / 2);
    if (is_below(number, Number::known(middle, true), true)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return Number::known(low, number.is_integer);
}

Number Arithmetic::duration(const Number& number) {
  const Number millis = result_of(Operation::ceil, number);
  if (millis.is_known()) return millis;
  const bool is_plain = millis.is_span() && millis.is_in_millis() && millis.slack == 0;
  if (is_plain && millis.offset <= kLongestOffset)
    return is_below(millis, Number{}, true) ? Number{} : millis;

  const auto [low, high] = bounds_of(millis);
  if (high <= 0) return {};
  if (low == high) return Number::known(low, true);
  const bool is_range = millis.form == Number::Form::range;
  // A real span has an end, but any other number might be more than a sleep may take.
  const bool may_be_too_long = high > kLongestOffset && (is_range || std::isfinite(high));
  if (may_be_too_long || (is_range ? estimates_.level != Estimates::Level::all : !may_estimate()))
    return exact(millis);
  doubt(millis.estimate);

  const auto now = static_cast<Symbol>(world_.answer({Question::Kind::monotonic_symbol}));
  Number span = Number::span(shifted(now, std::max(std::floor(low), 0.0), std::ceil(high)), now);
  span.is_drawn = true;
  return is_below(span, Number{}, true) ? Number{} : span;
}

}  // namespace locklab
