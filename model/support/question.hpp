// Something that running code needs to know at once. Every answer is a number.
#pragma once
#include <cstdint>

namespace locklab {

struct Question {
  enum class Kind : std::uint8_t {
    token,
    wall_clock,
    monotonic_clock,
    random,   // from `first` to `second`
    user,     // of the thread in slot `first`
    product,  // likewise

    // The rest are put only where times are open.
    drift,           // of the client's wall clock
    guess,           // 0 or 1
    doubt,           // of the estimate of kind `first` in line `second`; see Guesses
    count_started,   // in line `first`
    count_advanced,  // likewise

    // These are about the symbolic times `first` and `second`.
    at_most,       // 1 if first - second <= third. If not, it is more by at least `fourth`
    draw_at_most,  // the same, where their distance is a draw
    distance,      // first - second
    longest,       // no less than that can be; kNoBound if there is no limit

    // And these give a new symbol.
    sum,        // first + (second - third), which are all symbols
    time_text,  // the one that spells first + second, in the style `third`
    shifted,    // from `second` to `third` after `first`, where a wall clock shows a multiple of `fourth`
    symbol,
    wall_symbol,
    true_wall_symbol,  // what the wall clock would show with no drift
    monotonic_symbol,
    random_symbol,  // some time from `first` to `second` after now
  };

  Kind kind{};
  std::int64_t first = 0;
  std::int64_t second = 0;
  std::int64_t third = 0;
  std::int64_t fourth = 0;

  [[nodiscard]] bool gives_symbol() const { return kind >= Kind::sum; }
  // How many of the first operands are symbols.
  [[nodiscard]] int symbols() const {
    if (kind == Kind::sum) return 3;
    if (kind >= Kind::at_most && kind <= Kind::longest) return 2;
    return kind == Kind::time_text || kind == Kind::shifted ? 1 : 0;
  }
};

class Answerer {
 public:
  virtual ~Answerer() = default;
  virtual std::int64_t answer(const Question& question) = 0;
};

}  // namespace locklab
