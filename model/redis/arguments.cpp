#include "model/redis/arguments.hpp"

#include <charconv>

#include "model/lua/atoms.hpp"
#include "model/unrepresentable.hpp"

namespace locklab::redis {

std::optional<std::int64_t> as_integer(std::string_view word) {
  if (has_open_time(word)) throw Unrepresentable{.what = "has Redis compute with a client's clock reading"};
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
