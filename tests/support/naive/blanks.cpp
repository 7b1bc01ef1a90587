#include "tests/support/naive/blanks.hpp"

#include <algorithm>
#include <charconv>

#include "model/support/bytes.hpp"

namespace locklab::testing::naive {
namespace {

constexpr std::size_t kPackedSize = 6;
constexpr std::size_t kDigits = 13;

// The number that `bytes` begin with, if it is as long as a reading, and its length there.
std::pair<std::int64_t, std::size_t> leading_number(std::string_view bytes) {
  const auto goes_on = [](char byte) { return static_cast<std::uint8_t>(byte) >= 0x80; };
  if (bytes[0] == '1' && bytes.size() >= kDigits) {
    std::int64_t number = 0;
    const std::string_view digits = bytes.substr(0, kDigits);
    std::from_chars(digits.begin(), digits.end(), number);
    return {number, kDigits};
  }
  if (!std::ranges::all_of(bytes.substr(0, kPackedSize - 1), goes_on) || goes_on(bytes[kPackedSize - 1]))
    return {};
  return {take_number(bytes), kPackedSize};
}

}  // namespace

void blank_readings(std::string& bytes, Blanks& blanks) {
  constexpr std::int64_t kFarthest = 10'000'000;
  for (std::size_t at = 0; at + kPackedSize <= bytes.size(); ++at) {
    const auto [number, size] = leading_number(std::string_view(bytes).substr(at));
    if (size == 0) continue;
    for (const std::int64_t start : {kWallStart.time_since_epoch().count(), kMonotonicStart}) {
      if (std::abs(number - start) > kFarthest) continue;
      blanks.readings.emplace_back(Millis{number - start});
      bytes.replace(at, size, size, start == kMonotonicStart ? '\x1E' : '\x1F');
    }
  }
}

void blank_tokens(std::string& bytes, Blanks& blanks) {
  constexpr std::string_view kEnd = "-uuid";  // as in A01-uuid
  for (std::size_t at = bytes.find(kEnd, 3); at != std::string::npos; at = bytes.find(kEnd, at + 1)) {
    Blanks::Token token{bytes[at - 3]};
    if (std::from_chars(&bytes[at - 2], &bytes[at], token.count).ptr != &bytes[at]) continue;
    blanks.tokens.push_back(token);
    bytes.replace(at - 2, 2, "##");
  }
}

}  // namespace locklab::testing::naive
