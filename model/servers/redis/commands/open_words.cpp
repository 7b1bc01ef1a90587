// How a command reads and makes the words that an exhaustive search may keep open.
#include <cmath>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/database.hpp"

namespace locklab::redis {
namespace {

Number known_millis(Millis span) { return Number::known(static_cast<double>(span.count()), true); }

}  // namespace

std::optional<Number> Database::open_number(std::string_view word) const {
  return context_.open != nullptr ? Arithmetic::number_in(word) : std::nullopt;
}

std::string Database::exact(const std::string& word) const {
  const std::optional<Number> number = open_number(word);
  if (!number) return word;
  const Number value = context_.open->arithmetic.exact(*number);
  if (!value.is_integer && value.is_whole()) require_no_seal(word);  // only its text has the point, or not
  return score_text(value.offset);
}

std::int64_t Database::integer(const std::string& word) const {
  return redis::integer(context_.open != nullptr ? exact(word) : word);
}

Number Database::score(const std::string& word) const {
  const std::optional<Number> open = open_number(word);
  return open ? *open : Number::known(redis::score(word), false);
}

Number Database::blocking_limit(const std::string& word) const {
  const std::optional<Number> seconds = open_number(word);
  if (!seconds || !(seconds->was_positive || is_below({}, *seconds, false))) {
    const bool is_zero = seconds && is_below({}, *seconds, true);
    return known_millis(redis::blocking_limit(!seconds ? word : is_zero ? "0" : "-1"));
  }
  const Number limit =
      context_.open->arithmetic.duration(calculate(Operation::mul, *seconds, Number::known(1'000, true)));
  return limit.is_known() ? Number::known(std::max(limit.offset, 1.0), true) : limit;
}

std::string Database::word_of(const Number& number) const {
  if (number.is_known()) return score_text(number.offset);
  Arithmetic& arithmetic = context_.open->arithmetic;
  const std::optional<std::string> text = arithmetic.legible_text_of(number, {Notation::Kind::word});
  return text ? *text : score_text(arithmetic.exact(number).offset);
}

Number Database::calculate(Operation operation, const Number& left, const Number& right) const {
  if (left.is_known() && right.is_known()) return known_result(operation, left, right);
  return context_.open->arithmetic.result_of(operation, left, right);
}

bool Database::is_below(const Number& left, const Number& right, bool or_equal) const {
  if (!left.is_known() || !right.is_known()) return context_.open->arithmetic.is_below(left, right, or_equal);
  return or_equal ? left.offset <= right.offset : left.offset < right.offset;
}

bool Database::are_equal(std::string_view first, std::string_view second) const {
  note_comparison(first);
  note_comparison(second);
  return first == second;
}

// Real tokens are random, so either may come first.
bool Database::comes_before(const std::string& first, const std::string& second) {
  const auto has_token = [](const std::string& text) {
    return find_symbol(text, 0, true) && !has_open_time(text);
  };
  if (context_.open != nullptr && context_.open->guards.renames_tokens &&
      (has_token(first) || has_token(second))) {
    if (const std::optional<bool> either = context_.open->arithmetic.guess()) return *either;
  }
  note_spelling(first);
  note_spelling(second);
  return first < second;
}

void Database::note_spelling(std::string_view text) {
  note_comparison(text);
  if (context_.open != nullptr && has_open_time(text)) refuse(Obstacle::digits_of_time);
  if (find_symbol(text, 0, true)) context_.spelled_token = true;
}

Number Database::clock_reading() const {
  const auto [skew, drift] = context_.clock;
  if (context_.open == nullptr)
    return known_millis(kWallStart.time_since_epoch() + skew +
                        shown_after(time().between({}, time().now()), drift));
  if (drift != Drift{} || !context_.open->guards.reads_wall_clock) refuse(Obstacle::server_clock);
  return Number::reading(context_.open->symbols.add_time(time().now() + skew));
}

Moment Database::after(const Number& span) const {
  Arithmetic& arithmetic = context_.open->arithmetic;
  const Number plain = context_.clock.drift == Drift{} ? arithmetic.duration(span) : arithmetic.exact(span);
  const Moment fixed = after(Millis{std::llround(plain.offset)});
  if (!plain.plus || !plain.minus) return fixed;
  return context_.open->symbols.later_by(fixed, {plain.plus->symbol, plain.minus->symbol}, time());
}

Moment Database::when_clock_reads(const Number& reading) const {
  if (context_.clock.drift != Drift{}) refuse(Obstacle::server_clock);
  if (!reading.plus || reading.minus || !reading.is_in_millis() || reading.slack > 0 ||
      reading.offset != std::floor(reading.offset))
    return when_clock_reads(
        WallInstant{Millis{std::llround(context_.open->arithmetic.exact(reading).offset)}});
  return context_.open->symbols.moment_of(reading.plus->symbol) + Millis{std::llround(reading.offset)} -
         context_.clock.skew;
}

}  // namespace locklab::redis
