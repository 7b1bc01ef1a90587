#include "model/redis/arguments.hpp"

#include <charconv>

namespace locklab::redis {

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

}  // namespace locklab::redis
