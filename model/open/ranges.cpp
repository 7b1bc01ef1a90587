// Operations whose result has only bounds. Rounding keeps the order of floats, so that of the bounds does no
// harm.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include "model/open/arithmetic.hpp"
#include "model/support/timeline.hpp"

namespace locklab {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The least and the greatest result, of an operation that is monotonic in each operand.
std::optional<std::pair<double, double>> at_corners(auto left, auto right, const auto& operate) {
  const std::array results{operate(left.low, right.low), operate(left.low, right.high),
                           operate(left.high, right.low), operate(left.high, right.high)};
  if (std::ranges::any_of(results, [](double it) { return std::isnan(it); })) return std::nullopt;
  return std::pair(std::ranges::min(results), std::ranges::max(results));
}

std::optional<std::pair<double, double>> bounds_after(Operation operation, auto left, auto right,
                                                      bool of_wholes) {
  const bool may_be_zero = right.low <= 0 && right.high >= 0;
  switch (operation) {
    case Operation::add:
      return std::pair(left.low + right.low, left.high + right.high);
    case Operation::sub:
      return std::pair(left.low - right.high, left.high - right.low);
    case Operation::mul:  // an infinite bound is no value
      return at_corners(left, right,
                        [](double one, double other) { return one == 0 || other == 0 ? 0 : one * other; });
    case Operation::div:
      return may_be_zero ? std::nullopt : at_corners(left, right, std::divides());
    case Operation::idiv:
      if (may_be_zero) return std::nullopt;
      return at_corners(left, right, [](double one, double other) { return std::floor(one / other); });
    case Operation::mod:
      if (right.low <= 0) return std::nullopt;
      return std::pair(0.0, of_wholes ? right.high - 1 : right.high);
    case Operation::pow:
      if (left.low <= 0) return std::nullopt;
      return at_corners(left, right, [](double base, double power) { return std::pow(base, power); });
    case Operation::unm:
      return std::pair(-left.high, -left.low);
    case Operation::floor:
      return std::pair(std::floor(left.low), std::floor(left.high));
    case Operation::ceil:
      return std::pair(std::ceil(left.low), std::ceil(left.high));
    case Operation::min:
      return std::pair(std::min(left.low, right.low), std::min(left.high, right.high));
    case Operation::max:
      break;
  }
  return std::pair(std::max(left.low, right.low), std::max(left.high, right.high));
}

}  // namespace

Arithmetic::Bounds Arithmetic::bounds_of(const Number& number) {
  constexpr Bounds kThirteenDigits{1e12, 1e13};
  if (number.form == Number::Form::unread) refine(number.estimate);
  if (number.is_known()) return {number.offset, number.offset};
  if (number.form == Number::Form::range) return {number.low, number.high};

  Bounds millis = number.plus ? kThirteenDigits : Bounds{-kThirteenDigits.high, -kThirteenDigits.low};
  if (number.plus && number.minus) {
    const auto longest = [this](Number::Term to, Number::Term from) {
      const std::int64_t span = world_.answer({Question::Kind::longest, to.symbol, from.symbol});
      return span == kNoBound.count() ? kInfinity : static_cast<double>(span);
    };
    millis.low = -longest(*number.minus, *number.plus);
    millis.high = longest(*number.plus, *number.minus);
  }
  const double error = number.slack + (number.is_quotient ? 1.0 / 256 : 0);
  const Bounds value{number.of_millis(millis.low + number.offset - error),
                     number.of_millis(millis.high + number.offset + error)};
  if (number.form == Number::Form::floored) return {std::floor(value.low), std::floor(value.high)};
  return number.form == Number::Form::ceiled ? Bounds{std::ceil(value.low), std::ceil(value.high)} : value;
}

std::optional<Number> Arithmetic::range_result(Operation operation, const Number& left, const Number& right) {
  const auto is_range = [](const Number& it) { return it.form == Number::Form::range; };
  const bool loses_symbols = (!is_range(left) && !left.is_known()) || (!is_range(right) && !right.is_known());
  if (loses_symbols && !estimates_.allow(here(Estimate::Kind::range))) return std::nullopt;
  if (std::isnan(left.offset) || std::isnan(right.offset)) return std::nullopt;

  const Bounds first = bounds_of(left);
  const Bounds second = bounds_of(right);
  const bool of_wholes = left.is_whole() && right.is_whole();
  const auto bounds = bounds_after(operation, first, second, of_wholes);
  if (!bounds || std::isnan(bounds->first) || std::isnan(bounds->second)) return std::nullopt;
  const bool rounds = operation == Operation::floor || operation == Operation::ceil;
  const bool keeps_type = operation != Operation::div && operation != Operation::pow;
  Number result{.form = Number::Form::range,
                .is_integer = rounds || (keeps_type && left.is_integer && right.is_integer),
                .low = bounds->first,
                .high = bounds->second,
                .estimate = (is_range(left) ? left : right).estimate};
  const bool makes_fractions = operation == Operation::div || (operation == Operation::pow && second.low < 0);
  result.has_no_fraction =
      !result.is_integer && (operation == Operation::idiv || (of_wholes && !makes_fractions));
  if (loses_symbols) result.estimate = here(Estimate::Kind::range);
  // Integers wrap round. A counter with no bound is taken not to get that far.
  const auto may_wrap = [](double bound) { return std::isfinite(bound) && std::abs(bound) >= 0x1p53; };
  if (result.is_integer && (may_wrap(result.low) || may_wrap(result.high))) {
    result.low = -kInfinity;
    result.high = kInfinity;
  }
  return result;
}

}  // namespace locklab
