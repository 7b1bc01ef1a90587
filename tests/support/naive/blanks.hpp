// Finds the clock readings and tokens in a packed state or a fingerprint, by their looks.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "model/support/time.hpp"

namespace locklab::testing::naive {

// What a monotonic clock reads when a run begins. A design sees only differences, so any number will do, and
// this one looks like no other.
inline constexpr std::int64_t kMonotonicStart = 1'500'000'000'000;

// What was taken out of some bytes, in order.
struct Blanks {
  struct Token {
    char maker = 0;
    int count = 0;
    auto operator<=>(const Token&) const = default;
  };

  std::vector<Instant> readings;  // each as the time at which a true clock shows it
  std::vector<Token> tokens;
};

// Overwrites each with a mark of its kind, and adds it to `blanks`.
void blank_readings(std::string& bytes, Blanks& blanks);
void blank_tokens(std::string& bytes, Blanks& blanks);

}  // namespace locklab::testing::naive
