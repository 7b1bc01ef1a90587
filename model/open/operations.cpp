// Operations whose result keeps the symbols of its operands.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "model/open/arithmetic.hpp"
#include "model/support/timeline.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {
namespace {

using Form = Number::Form;

// Sums of its multiples are never rounded, and no one rounding of a reading is as large.
constexpr double kGrain = 1.0 / 256;
constexpr double kLargestOffset = 1ULL << 46U;
constexpr std::int64_t kLargestFactor = std::int64_t{1} << 44U;
constexpr std::int64_t kMillisPerSecond = 1'000;

bool is_on_grain(double value) { return std::fmod(value, kGrain) == 0; }

void blur(Number& number) {
  // Integers are not rounded, but their offset in milliseconds may be.
  number.slack += number.is_integer ? kGrain / 16 : kGrain + std::abs(number.offset) * 0x1p-48;
  number.residue = 0;
}

std::optional<Number> add_known(Number number, const Number& amount) {
  constexpr double kMillisInGrainOfSeconds = 125;
  const bool keeps_rounding = amount.is_whole();
  if (number.is_rounded_span() && !keeps_rounding) return std::nullopt;
  const double millis = number.in_millis(amount.offset);
  const bool was_sharp = number.slack == 0;
  number.offset += millis;
  number.is_integer = number.is_integer && amount.is_integer;
  if (std::abs(number.offset) > kLargestOffset) return std::nullopt;
  const bool fits = is_on_grain(amount.offset) && (number.times == 1 || keeps_rounding);
  if (fits && is_on_grain(millis)) return number;

  blur(number);
  if (was_sharp && number.is_reading() && number.per == kMillisPerSecond && number.times == 1 &&
      std::abs(millis - std::round(millis)) < kGrain / 256) {
    number.offset = std::round(number.offset);
    number.residue =
        static_cast<int>(std::round(millis) -
                         kMillisInGrainOfSeconds * std::floor(std::round(millis) / kMillisInGrainOfSeconds));
  }
  return number;
}

struct Ratio {
  std::int64_t times = 1;
  std::int64_t per = 1;
};

// Of a positive number with a few binary or decimal places.
std::optional<Ratio> ratio_of(double value) {
  for (const double per : {1.0, 0x1p32, 1e9}) {
    const double times = std::round(value * per);
    if (times < 1 || times > 0x1p52 || times / per != value) continue;
    const Ratio ratio{static_cast<std::int64_t>(times), static_cast<std::int64_t>(per)};
    const std::int64_t common = std::gcd(ratio.times, ratio.per);
    return Ratio{ratio.times / common, ratio.per / common};
  }
  return std::nullopt;
}

bool scale(Number& number, Ratio ratio) {
  const std::int64_t first = std::gcd(number.times, ratio.per);
  const std::int64_t second = std::gcd(ratio.times, number.per);
  return !__builtin_mul_overflow(number.times / first, ratio.times / second, &number.times) &&
         !__builtin_mul_overflow(number.per / second, ratio.per / first, &number.per) &&
         number.times <= kLargestFactor && number.per <= kLargestFactor;
}

std::optional<Number> multiply(Number number, const Number& factor, bool divides) {
  constexpr double kMostForExactFloats = 5'000;  // times a reading
  constexpr double kMostForIntegers = 1e6;
  constexpr std::int64_t kLongestFactorOfSpans = 1 << 20;
  const bool is_integer = number.is_integer && factor.is_integer && !divides;
  if (factor.offset == 0 && !divides) return Number::known(0, is_integer);
  const std::optional<Ratio> ratio = ratio_of(std::abs(factor.offset));
  if (!ratio || number.form != Form::linear) return std::nullopt;

  const bool was_exact = number.slack == 0 && !number.is_quotient;
  const bool was_whole = number.is_whole();
  if (!scale(number, divides ? Ratio{ratio->per, ratio->times} : *ratio)) return std::nullopt;
  if (number.of_millis(1) > kMostForIntegers) return std::nullopt;
  number.is_integer = is_integer;
  number.residue = 0;
  const bool is_too_long = number.is_span() ? number.times > kLongestFactorOfSpans
                                            : number.of_millis(1) > kMostForExactFloats || !factor.is_whole();
  if (!was_exact || is_too_long || !is_on_grain(factor.offset) || (divides && !was_whole)) {
    if (!is_integer) blur(number);
  } else if (divides) {
    number.is_quotient = !number.is_whole() && !std::has_single_bit(static_cast<std::uint64_t>(number.per));
  }
  return factor.offset < 0 ? negated(number) : number;
}

bool is_same(const std::optional<Number::Term>& one, const std::optional<Number::Term>& other) {
  return one && other && one->symbol == other->symbol;
}

// Two multiples of one span, such as a time and the drift that is allowed for it.
std::optional<Number> add_multiples(Number left, const Number& right) {
  const bool along = is_same(left.plus, right.plus) && is_same(left.minus, right.minus);
  if (!along && !(is_same(left.plus, right.minus) && is_same(left.minus, right.plus))) return std::nullopt;
  constexpr std::int64_t kLargest = 1 << 30;
  if (std::max({left.times, left.per, right.times, right.per}) > kLargest) return std::nullopt;

  const double constant = left.of_millis(left.offset) + right.of_millis(right.offset);
  const double error = left.of_millis(left.slack) + right.of_millis(right.slack);
  const std::int64_t times = left.times * right.per + (along ? 1 : -1) * right.times * left.per;
  const std::int64_t per = left.per * right.per;
  if (times == 0) return std::nullopt;
  left.times = std::abs(times) / std::gcd(times, per);
  left.per = per / std::gcd(times, per);
  if (times < 0) std::swap(left.plus, left.minus);
  left.offset = left.in_millis(constant);
  left.slack = left.in_millis(error);
  left.is_integer = left.is_integer && right.is_integer;
  blur(left);
  return left;
}

// The time between two readings of one clock that drifts.
std::optional<Number> drifted_span(const Number& later, const Number& earlier, Number span) {
  constexpr std::int64_t kWholeRate = 10'000;
  const std::int64_t rate = kWholeRate + static_cast<int>(later.drift);
  span.plus = {later.read_at.value_or(0)};
  span.minus = {earlier.read_at.value_or(0)};
  span.offset = span.offset * kWholeRate / static_cast<double>(rate);
  span.slack = (span.slack + 2) * kWholeRate / static_cast<double>(rate);
  return scale(span, {rate, kWholeRate}) ? std::optional(span) : std::nullopt;
}

// A sum whose symbols have cancelled out. Floats may have been rounded on the way.
Number without_symbols(const Number& sum, Estimate range, const Estimates& estimates) {
  const double value = sum.of_millis(sum.offset);
  if (sum.slack == 0 && (!sum.is_quotient || is_on_grain(value))) return Number::known(value, sum.is_integer);
  const double error = sum.of_millis(sum.slack + kGrain);
  if (!estimates.allow(range)) refuse(Obstacle::rounding);
  return {.form = Form::range,
          .is_integer = sum.is_integer,
          .low = value - error,
          .high = value + error,
          .estimate = range};
}

double plain_result(Operation operation, double left, double right) {
  switch (operation) {
    case Operation::add:
      return left + right;
    case Operation::sub:
      return left - right;
    case Operation::mul:
      return left * right;
    case Operation::div:
      return left / right;
    case Operation::idiv:
      return std::floor(left / right);
    case Operation::mod:
      return left - std::floor(left / right) * right;
    case Operation::pow:
      return std::pow(left, right);
    case Operation::unm:
      return -left;
    case Operation::floor:
      return std::floor(left);
    case Operation::ceil:
      return std::ceil(left);
    case Operation::min:
      return right < left ? right : left;
    case Operation::max:
      break;
  }
  return right > left ? right : left;
}

}  // namespace

Number known_result(Operation operation, const Number& left, const Number& right) {
  const double value = plain_result(operation, left.offset, right.offset);
  return Number::known(value, value == std::floor(value) && std::abs(value) < 0x1p53);
}

void refine(Estimate estimate) {
  throw Unrepresentable{.cause = Unrepresentable::Cause::estimate, .estimate = estimate};
}

void refuse(Obstacle obstacle) { throw Unrepresentable{.obstacle = obstacle}; }

Number negated(Number number) {
  number.offset = -number.offset;
  std::swap(number.plus, number.minus);
  number.high = -std::exchange(number.low, -number.high);
  number.step = 0;
  if (number.is_rounded_span()) number.form = number.form == Form::floored ? Form::ceiled : Form::floored;
  return number;
}

Symbol Arithmetic::shifted(Symbol symbol, double least, double most, std::int64_t grid) {
  const auto millis = [](double value) {
    constexpr auto kFar = static_cast<double>(kNoBound.count());
    return static_cast<std::int64_t>(std::clamp(value, -kFar, kFar));
  };
  return static_cast<Symbol>(
      world_.answer({Question::Kind::shifted, symbol, millis(least), millis(most), grid}));
}

std::optional<Number> Arithmetic::calculate(Operation operation, const Number& left, const Number& right) {
  const bool may_raise = operation == Operation::idiv || operation == Operation::mod;
  if (right.form == Form::unread) return may_raise ? std::nullopt : std::optional(right);
  if (left.form == Form::unread && (!may_raise || (right.is_known() && right.offset != 0))) return left;
  if (left.form == Form::unread) return std::nullopt;

  std::optional<Number> result = exact_result(operation, left, right);
  if (!result) result = range_result(operation, left, right);
  // A span can be made exact, which a reading never can.
  if (!result && left.is_reading() && right.is_span()) return calculate(operation, left, exact(right));
  if (!result && left.is_span() && right.is_reading()) return calculate(operation, exact(left), right);
  return result;
}

Number Arithmetic::result_of(Operation operation, const Number& left, const Number& right) {
  if (!left.is_known() || !right.is_known()) {
    if (const std::optional<Number> result = calculate(operation, left, right)) return *result;
  }
  const Number first = exact(left);
  return known_result(operation, first, exact(right));
}

std::optional<Number> Arithmetic::exact_result(Operation operation, const Number& left, const Number& right) {
  const bool by_plain = right.is_known() && right.offset > 0 && right.is_whole();
  const auto typed = [&](std::optional<Number> result) {
    if (result) result->is_integer = left.is_integer && right.is_integer;
    return result;
  };
  switch (operation) {
    case Operation::add:
      return add(left, right);
    case Operation::sub:
      return add(left, negated(right));
    case Operation::unm:
      return negated(left);
    case Operation::mul:
      if (left.is_known() != right.is_known() && left.form != Form::range && right.form != Form::range)
        return left.is_known() ? multiply(right, left, false) : multiply(left, right, false);
      return std::nullopt;
    case Operation::div:
      return right.is_known() ? multiply(left, right, true) : std::nullopt;
    case Operation::idiv:
      return by_plain ? typed(divide_whole(left, right.offset)) : std::nullopt;
    case Operation::mod: {
      const auto quotient = by_plain && left.is_reading() ? divide_whole(left, right.offset) : std::nullopt;
      const auto multiple = quotient ? multiply(*quotient, right, false) : std::nullopt;
      return multiple ? typed(add(left, negated(*multiple))) : std::nullopt;
    }
    case Operation::floor:
    case Operation::ceil:
      return round(left, operation == Operation::ceil);
    case Operation::min:
    case Operation::max:
      if (left.form == Form::range || right.form == Form::range) return std::nullopt;
      return (operation == Operation::min ? is_below(right, left, false) : is_below(left, right, false))
                 ? right
                 : left;
    case Operation::pow:
      break;
  }
  return std::nullopt;
}

std::optional<Number> Arithmetic::add(const Number& left, const Number& right) {
  if (left.is_known() && !right.is_known()) return add(right, left);
  if (right.is_known() && !std::isfinite(right.offset)) return right;
  if (left.form == Form::range && right.form != Form::linear) return std::nullopt;
  if (right.is_known()) return add_known(left, right);

  if (left.form == Form::linear && right.form == Form::linear) {
    if (auto sum =
            left.times == right.times && left.per == right.per ? add_linear(left, right) : std::nullopt)
      return sum;
    if (auto sum = add_multiples(left, right)) return sum;
  }
  // Only a reading, or else a span, keeps its symbols.
  const auto rank = [](const Number& it) {
    return it.form != Form::linear ? 0 : it.is_span() ? (it.is_drawn ? 1 : 2) : 3;
  };
  if (std::max(rank(left), rank(right)) < 2 || std::min(rank(left), rank(right)) == 3) return std::nullopt;
  return rank(left) >= rank(right) ? move_by(left, right) : move_by(right, left);
}

// They have one scale.
std::optional<Number> Arithmetic::add_linear(const Number& left, const Number& right) {
  Number sum{.form = Form::linear,
             .is_integer = left.is_integer && right.is_integer,
             .offset = left.offset + right.offset,
             .times = left.times,
             .per = left.per,
             .is_quotient = left.is_quotient || right.is_quotient,
             .slack = left.slack + right.slack};
  if (std::abs(sum.offset) > kLargestOffset) return std::nullopt;
  const bool of_readings = !left.is_span() && !right.is_span();
  if (of_readings && left.residue != 0 && left.residue == right.residue) sum.slack = 0;
  if (sum.slack > 0 || (sum.is_quotient && !of_readings)) blur(sum);
  if (of_readings && left.plus.has_value() == right.plus.has_value()) return std::nullopt;
  if (left.read_at && right.read_at && left.read_at != right.read_at)
    return left.plus ? drifted_span(left, right, sum) : drifted_span(right, left, sum);

  std::array pluses{left.plus, right.plus};
  std::array minuses{left.minus, right.minus};
  for (std::size_t side = 0; side < 2; ++side) {
    if (is_same(pluses.at(side), minuses.at(1 - side))) pluses.at(side) = minuses.at(1 - side) = std::nullopt;
  }
  sum.plus = pluses[0] ? pluses[0] : pluses[1];
  sum.minus = minuses[0] ? minuses[0] : minuses[1];
  const bool two_pluses = pluses[0] && pluses[1];
  if (!sum.plus && !sum.minus) return without_symbols(sum, here(Estimate::Kind::range), estimates_);
  if (!two_pluses && !(minuses[0] && minuses[1])) return sum;
  if (!may_estimate()) return std::nullopt;

  // The span is added to a symbol of the other.
  const auto& [base, other] = right.is_span() ? std::tie(left, right) : std::tie(right, left);
  const Number::Term to = other.plus.value_or(Number::Term{});
  const Number::Term from = other.minus.value_or(Number::Term{});
  sum.plus = base.plus;
  sum.minus = base.minus;
  Number::Term& moved = sum.plus ? *sum.plus : sum.minus.emplace(base.minus.value_or(Number::Term{}));
  const Question question{Question::Kind::sum, moved.symbol, (sum.plus ? to : from).symbol,
                          (sum.plus ? from : to).symbol};
  moved = {static_cast<Symbol>(world_.answer(question)), std::gcd(moved.grid, other.grid())};
  return sum;
}

// By anything within the bounds of `amount`.
std::optional<Number> Arithmetic::move_by(const Number& linear, const Number& amount) {
  if (!linear.plus) {
    const std::optional<Number> opposite = move_by(negated(linear), negated(amount));
    return opposite ? std::optional(negated(*opposite)) : std::nullopt;
  }
  if (!may_estimate()) return std::nullopt;
  doubt(amount.estimate);
  const auto [low, high] = bounds_of(amount);
  Number sum = linear;
  const bool by_whole_millis = amount.is_whole() && linear.times == 1;
  const std::int64_t grid = by_whole_millis ? std::gcd(linear.plus->grid, linear.per) : 1;
  sum.plus = {shifted(linear.plus->symbol, std::floor(linear.in_millis(low)),
                      std::ceil(linear.in_millis(high)), grid),
              grid};
  sum.is_integer = linear.is_integer && amount.is_integer;
  sum.read_at.reset();
  if (!by_whole_millis) sum.slack += 1;
  if (sum.slack > 0) blur(sum);
  return sum;
}

std::optional<Number> Arithmetic::divide_whole(const Number& left, double divisor) {
  Number quotient = left;
  if (left.form != Form::linear || divisor > kLongestOffset ||
      !scale(quotient, {1, static_cast<std::int64_t>(divisor)}))
    return std::nullopt;
  quotient.is_integer = false;
  return round(quotient, false);
}

std::optional<Number> Arithmetic::round(const Number& number, bool up) {
  Number result = number;
  result.is_integer = true;
  if (number.is_whole()) return result;
  if (number.form != Form::linear) return std::nullopt;
  result.is_quotient = false;
  result.residue = 0;

  const double value = number.of_millis(number.offset);
  const double error = number.of_millis(number.slack);
  const bool is_clear = error == 0 || std::abs(value - std::round(value)) > error;
  if (number.grid() % number.per == 0 && is_clear) {
    result.offset = number.in_millis(up ? std::ceil(value) : std::floor(value));
    result.slack = is_on_grain(result.offset) ? 0 : kGrain / 16;
    return result;
  }
  if (number.is_span()) {
    result.form = up ? Form::ceiled : Form::floored;
    return result;
  }
  if (number.plus) return round_reading(result, up);
  const std::optional<Number> opposite = round_reading(negated(result), !up);
  return opposite ? std::optional(negated(*opposite)) : std::nullopt;
}

// It becomes a new symbol on the grid of its unit.
std::optional<Number> Arithmetic::round_reading(Number number, bool up) {
  if (number.times > 1) {
    number.slack += number.in_millis(1);
    return number.per == 1 ? std::optional(number) : std::nullopt;
  }
  const double most = std::floor(number.offset + number.slack);
  const double least = std::ceil(number.offset - number.slack);
  const bool may_go_either_way = number.slack > 0 && least <= most;
  if (may_go_either_way && !may_estimate()) return std::nullopt;
  const auto unit = static_cast<double>(number.per);
  const double first = up ? least : std::floor(number.offset - number.slack) - unit + 1;
  const double last = up ? std::ceil(number.offset + number.slack) + unit - 1 : most;
  number.plus = {shifted(number.plus.value_or(Number::Term{}).symbol, first, last, number.per), number.per};
  number.offset = number.slack = 0;
  number.read_at.reset();
  return number;
}

}  // namespace locklab
