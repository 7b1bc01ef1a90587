#include "model/servers/redis/commands/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "model/servers/redis/commands/limits.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kUnmodelledOption{"locklab does not model the Redis option {0}: {1}",
                                            "locklab 没有模拟 Redis 选项 {0}：{1}"};

}  // namespace locklab::err

namespace locklab::redis {
namespace {

template <class Real>
std::optional<Real> as_real(const std::string& word, Real (*parse)(const char*, char**)) {
  if (word.empty() || std::isspace(static_cast<unsigned char>(word.front())) != 0) return std::nullopt;
  char* stop = nullptr;
  errno = 0;
  const Real value = parse(word.c_str(), &stop);
  const bool out_of_range = errno == ERANGE && (std::isinf(value) || value == 0);
  if (stop != word.data() + word.size() || out_of_range || std::isnan(value)) return std::nullopt;
  return value;
}

}  // namespace

std::optional<std::int64_t> as_integer(std::string_view word) {
  if (word != "0" && (word.starts_with('0') || word.starts_with("-0"))) return std::nullopt;
  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || stop != word.data() + word.size()) return std::nullopt;
  return value;
}

std::int64_t integer(std::string_view word) {
  if (const auto value = as_integer(word)) return *value;
  throw Refusal{"ERR value is not an integer or out of range"};
}

std::int64_t natural(std::string_view word) {
  if (const auto value = as_integer(word); value && *value >= 0) return *value;
  throw Refusal{"ERR value is out of range, must be positive"};
}

double score(const std::string& word) {
  if (const auto value = as_real(word, std::strtod)) return *value;
  throw Refusal{"ERR value is not a valid float"};
}

std::string score_text(double value) { return fmt::format("{:.17g}", value); }

// Redis is laxer here than with a score: an empty bound is 0, and one that overflows is infinite.
double score_bound(const std::string& word) {
  const bool open = word.starts_with('(');
  char* stop = nullptr;
  const double value = std::strtod(word.c_str() + (open ? 1 : 0), &stop);
  if (*stop != '\0' || std::isnan(value)) throw Refusal{"ERR min or max is not a float"};
  return value;
}

Millis blocking_limit(const std::string& word) {
  const auto seconds = as_real(word, std::strtold);
  if (!seconds) throw Refusal{"ERR timeout is not a float or out of range"};
  const long double millis = std::ceil(*seconds * 1000);
  if (millis < 0) throw Refusal{"ERR timeout is negative"};
  if (millis > (WallInstant::max() - kWallStart).count()) throw Refusal{"ERR timeout is out of range"};
  return Millis{std::min(static_cast<std::int64_t>(millis), kMaxMillis)};
}

void refuse_syntax() { throw Refusal{"ERR syntax error"}; }

void refuse_word_count(std::string_view command) {
  throw Refusal{fmt::format("ERR wrong number of arguments for '{}' command", command)};
}

void refuse_unmodelled(std::string_view option, const Diagnostic& cure) {
  throw DesignMistake(err::kUnmodelledOption(option, cure));
}

}  // namespace locklab::redis
