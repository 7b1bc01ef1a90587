// A counter forgets how far it has come. All that is kept of it is a range, which ends before any limit that
// it has been held to, so that each turn of a loop is the same state.
#include <cmath>
#include <limits>

#include "model/open/arithmetic.hpp"

namespace locklab {
namespace {

constexpr double kFewSteps = 3;
constexpr double kManySteps = 16;

// Makes a counter that falls one that rises, and back.
Number mirrored(const Number& counter) {
  Number mirror = negated(counter);
  mirror.step = -counter.step;
  return mirror;
}

}  // namespace

Number Arithmetic::start_count(const Number& value, double step) {
  world_.answer({Question::Kind::count_started, line_});
  return {.form = Number::Form::range,
          .is_integer = value.is_integer,
          .low = value.offset,
          .high = value.offset,
          .step = step,
          .estimate = here(Estimate::Kind::count)};
}

std::optional<Number> Arithmetic::accumulate(Number& value, const Number& step) {
  std::optional<Number> sum = calculate(Operation::add, value, step);
  if (!sum || sum->form != Number::Form::range) return sum;
  if (!may_count()) refine(sum->estimate);

  const auto [least, most] = bounds_of(step);
  // A step that may be nothing, or go either way, makes no counter.
  if (least <= 0 && most >= 0) {
    if (least < 0) sum->low = -std::numeric_limits<double>::infinity();
    if (most > 0) sum->high = std::numeric_limits<double>::infinity();
    return sum;
  }
  const bool rises = least > 0;
  const bool goes_on = value.is_count() && (value.step > 0) == rises && value.turn != Number::Turn::spent;
  sum->estimate = goes_on ? value.estimate : here(Estimate::Kind::count);
  sum->step = rises ? least : most;
  if (!goes_on) world_.answer({Question::Kind::count_started, line_});
  if (value.form != Number::Form::range) return sum;

  double& behind = rises ? sum->low : sum->high;
  double& ahead = rises ? sum->high : sum->low;
  behind = rises ? value.low : value.high;
  if (!goes_on || value.turn != Number::Turn::held_back)
    ahead = std::copysign(std::numeric_limits<double>::infinity(), sum->step);
  value.turn = Number::Turn::spent;
  return sum;
}

std::optional<Number> Arithmetic::start_loop(double first, double last, double step) {
  if (estimates_.level != Estimates::Level::all || !may_count() || (last - first) / step < kFewSteps - 1)
    return std::nullopt;
  Number counter = start_count(Number::known(first, true), step);
  (step > 0 ? counter.high : counter.low) = last;
  return counter;
}

std::optional<Number> Arithmetic::next_turn(Number& counter, double last) {
  // The loop's own copy is spent by nothing that its body does.
  counter.turn = Number::Turn::stepped;
  if (!is_short_of(counter, last - counter.step, true)) return std::nullopt;
  Number next = counter;
  (next.step > 0 ? next.high : next.low) = last;
  next.turn = Number::Turn::stepped;
  return next;
}

// Whether it has yet to reach the limit, or with `or_at` to pass it.
bool Arithmetic::is_short_of(Number& counter, double limit, bool or_at) {
  if (counter.step < 0) {
    Number rising = mirrored(counter);
    const bool is_short = is_short_of(rising, -limit, or_at);
    counter = mirrored(rising);
    return is_short;
  }
  if (!counter.is_integer && !or_at) limit = std::nextafter(limit, -std::numeric_limits<double>::infinity());
  if (counter.is_integer) limit = or_at ? std::floor(limit) : std::ceil(limit) - 1;
  if (counter.low > limit) return false;

  const double steps_left = (limit - counter.low) / counter.step;
  if (counter.high > limit) {
    const bool is_short_count = std::isinf(counter.high) && steps_left < kManySteps;
    if (is_short_count || estimates_.level != Estimates::Level::all) refine(counter.estimate);
    if (world_.answer({Question::Kind::guess}) != 0) {
      doubt(counter.estimate);
      counter.low = counter.is_integer ? limit + 1 : std::nextafter(limit, counter.high);
      return false;
    }
  } else if (counter.low == counter.high && steps_left < kFewSteps - 2) {
    return true;
  }
  counter.high = limit;
  if (counter.turn == Number::Turn::stepped) {
    counter.turn = Number::Turn::held_back;
    world_.answer({Question::Kind::count_advanced, counter.estimate.line});
  }
  return true;
}

}  // namespace locklab
