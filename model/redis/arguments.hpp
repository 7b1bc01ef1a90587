// Reads a command's words as Redis does.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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

}  // namespace locklab::redis
