#include "tests/support/invented/calculations.hpp"

#include <fmt/core.h>

namespace locklab::testing {
namespace {

// `a` and `b` are readings, `s` is a span and `r` a draw. The code is Lua 5.1 too.
class Expressions {
 public:
  explicit Expressions(Dice& dice) : dice_(dice) {}

  // Both sides are often of one unit, as those of a real lock are.
  std::string comparison() {
    std::string left;
    std::string right;
    if (dice_.one_in(2)) {
      const char* unit = dice_.any({"{}", "{} / 1000", "math.floor({} / 3)", "math.ceil({} / 2)", "{} * 1000",
                                    "{} * 0.001", "math.floor({} / 1000 * 1000)", "({} + 1) / 4"});
      left = fmt::format(fmt::runtime(unit), reading(1)) +
             dice_.any({"", " + 1", " + 0.003", " + 0.5", " + 2000", " - 2"});
      right = fmt::format(fmt::runtime(unit), reading(1));
    } else {
      left = span(3);
      right = dice_.one_in(2) ? constant() : span(1);
    }
    return fmt::format("{} {} {}", left, dice_.any({"<", "<=", "==", "~=", ">"}), right);
  }

 private:
  std::string constant() {
    return dice_.any({"0", "1", "2", "3", "4", "7", "9", "0.5", "0.003", "0.1", "2.5", "1000", "(-1)"});
  }

  std::string filled(const char* form, const std::string& first, const std::string& second) {
    return fmt::format(fmt::runtime(form), first, second);
  }

  std::string reading(int depth) {
    if (depth == 0 || dice_.one_in(2)) return dice_.any({"a", "b"});
    const std::string inner = reading(depth - 1);
    const std::string by = span(depth - 1);
    return filled(dice_.any({"({} + {})", "({} - {})", "math.max({}, a + {})", "tonumber(tostring({0}))",
                             "tonumber(string.format('%.3f', {0}))"}),
                  inner, by);
  }

  std::string span(int depth) {
    if (depth == 0 || dice_.one_in(4))
      return dice_.any({"s", "r", "(b - a)", "(a % 3)", "(b / 1000 - a / 1000)", "3"});
    const std::string inner = span(depth - 1);
    if (dice_.one_in(2)) {
      const std::string other = span(depth - 1);
      return filled(
          dice_.any({"({} + {})", "({} - {})", "({} * {})", "math.min({}, {})", "math.max({}, {})"}), inner,
          other);
    }
    const std::string plain = constant();
    return filled(dice_.any({"({} + {})", "({1} - {0})", "({} * {})", "({0} / 4)", "({0} / 3)", "({0} % 4)",
                             "math.floor({0})", "math.ceil({0} / 3)", "math.floor({0} * 0.3)",
                             "math.abs({0})", "(-{0})", "tonumber('' .. {0})"}),
                  inner, plain);
  }

  Dice& dice_;
};

}  // namespace

Invention calculation(Dice& dice) {
  std::string test = Expressions(dice).comparison();
  if (dice.one_in(2)) test = fmt::format("not ({})", test);
  if (dice.one_in(3)) {
    test = fmt::format(
        "redis.call('EVAL', [[local a, b, s, r = ARGV[1] + 0, tonumber(ARGV[2]), ARGV[3] * 1, "
        "ARGV[4] - 0\n    return {}]], 0, a, b, s, r)",
        test);
  }
  Invention made{fmt::format(R"(function acquire(lock)
  if redis.call('SETNX', lock.key, 1) == 1 then return true end
  local a, elapsed = now(), stopwatch()
  sleep(random(0, 9))
  local b, s, r = now(), elapsed(), random(1, 12)
  return {}
end
function purchase(lock) sleep(12) end
function release(lock) end
)",
                             test)};
  made.sensitivity = {.horizon = Millis{3'000}, .period = Millis{3'000}};
  made.flags = {{"clients", "2"}, {"attempts", "1"}, {"property", "double-hold,stuck"}};
  return made;
}

}  // namespace locklab::testing
