// Reads a command's words as Redis does. A word that may be an open number goes through Database first.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/support/diagnostic.hpp"
#include "model/support/time.hpp"

namespace locklab::redis {

// Thrown by a handler to end its command with this error reply.
struct Refusal {
  std::string error;
};

// Whether `word` is `capitals`, in any letter case.
constexpr bool spells(std::string_view word, std::string_view capitals) {
  if (word.size() != capitals.size()) return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const bool small = word[i] >= 'a' && word[i] <= 'z';
    if ((small ? word[i] - 'a' + 'A' : word[i]) != capitals[i]) return false;
  }
  return true;
}

// Redis takes only the shortest form of an integer: not "+1", "01", "-0" or "1.0".
std::optional<std::int64_t> as_integer(std::string_view word);

// The same, but throws a Refusal.
std::int64_t integer(std::string_view word);

// An integer that is not negative.
std::int64_t natural(std::string_view word);

// A sorted set's score, or a weight. Infinities are scores too. Each of the readers below throws a Refusal.
double score(const std::string& word);
std::string score_text(double value);

// One end of a range of scores: "5", or "(5" to leave 5 out.
double score_bound(const std::string& word);

// The limit of a blocking command, which is given in seconds that may have a fraction.
Millis blocking_limit(const std::string& word);

[[noreturn]] void refuse_syntax();
// For a count of words that a command's arity allows, and the command does not. `command` is in lower case.
[[noreturn]] void refuse_word_count(std::string_view command);
// Throws a DesignMistake, for an option that a real server would take.
[[noreturn]] void refuse_unmodelled(std::string_view option, const Diagnostic& cure);

}  // namespace locklab::redis
