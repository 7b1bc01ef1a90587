#include "model/support/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kBadDuration{"{0} {1} {2}", "{0} {1} {2}"};
constexpr DiagnosticId<> kNegativeDuration{"is negative: write 0s or more", "是负数：请写 0s 或更大"};
constexpr DiagnosticId<> kNotADuration{"is not a duration: write a number and a unit, such as 30s or 250ms",
                                       "不是时长：请写数字加单位，例如 30s 或 250ms"};
constexpr DiagnosticId<1> kTooManyDigits{"has too many digits: write at most {0}", "位数太多：最多写 {0} 位"};
constexpr DiagnosticId<1> kDurationHasNoUnit{"has no unit: write {0}s or {0}ms",
                                             "没有单位：请写 {0}s 或 {0}ms"};
constexpr DiagnosticId<> kDurationUnit{"has an unknown unit: use ms, s, m or h",
                                       "的单位无法识别：请用 ms、s、m 或 h"};
constexpr DiagnosticId<> kTooFine{"is finer than locklab's clock: round it to whole milliseconds",
                                  "比 locklab 的时钟更精细：请取整到毫秒"};

}  // namespace locklab::err

namespace locklab {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view suffix;
  Millis length;
};
constexpr std::array<Unit, 4> kUnits{{{"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}}};

// So many digits, times the longest unit, still fit in 64 bits.
constexpr std::size_t kMostDigits = 12;

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

constexpr int kWholeRate = 10'000;

// Rounds down, and does not overflow on the way.
Millis scaled(Millis span, int numerator, int denominator) {
  const std::int64_t rest = (span.count() % denominator + denominator) % denominator;
  return Millis{(span.count() - rest) / denominator * numerator + rest * numerator / denominator};
}

}  // namespace

Millis parse_duration(std::string_view text, std::string_view what) {
  const auto refusal = [&](const Diagnostic& reason) {
    return InputError(err::kBadDuration(what, excerpt(text), reason));
  };
  const std::string clean = folded(text);
  std::string_view rest = clean;
  if (rest.starts_with('-')) throw refusal(err::kNegativeDuration());

  std::string digits(take_digits(rest));
  std::size_t decimals = 0;
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    const std::string_view fraction = take_digits(rest);
    digits += fraction;
    decimals = fraction.size();
  }
  if (digits.empty()) throw refusal(err::kNotADuration());
  if (digits.size() > kMostDigits) throw refusal(err::kTooManyDigits(kMostDigits));
  if (rest.empty()) throw refusal(err::kDurationHasNoUnit(clean));

  const std::string suffix = folded(rest);
  const auto unit = std::ranges::find(kUnits, suffix, &Unit::suffix);
  if (unit == kUnits.end()) throw refusal(err::kDurationUnit());

  std::int64_t count = std::stoll(digits) * unit->length.count();
  for (; decimals > 0; --decimals, count /= 10) {
    if (count % 10 != 0) throw refusal(err::kTooFine());
  }
  return Millis{count};
}

std::string duration_text(Millis duration) {
  if (duration < 0ms) return "-" + duration_text(-duration);
  if (duration > 0ms && duration < 1s) return fmt::format("{}ms", duration.count());
  if (duration > 0ms && duration % 1h == 0ms) return fmt::format("{}h", duration / 1h);
  if (duration % 1s == 0ms) return fmt::format("{}s", duration / 1s);
  std::string seconds = fmt::format("{}.{:03}", duration / 1s, (duration % 1s).count());
  seconds.erase(seconds.find_last_not_of('0') + 1);
  return seconds + "s";
}

Millis shown_after(Millis real, Drift drift) {
  return scaled(real, kWholeRate + static_cast<int>(drift), kWholeRate);
}

Millis real_time_for(Millis shown, Drift drift) {
  return -scaled(-(shown + Millis{1}), kWholeRate, kWholeRate + static_cast<int>(drift)) - Millis{1};
}

std::string drift_text(Drift drift) { return fmt::format("{}%", static_cast<int>(drift) / 100.0); }

}  // namespace locklab
