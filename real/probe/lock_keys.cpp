#include "real/probe/lock_keys.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace locklab::probe {
namespace {

bool matches(const std::string& pattern, const std::string& key) {
  return fnmatch(pattern.c_str(), key.c_str(), 0) == 0;
}

}  // namespace

bool is_lock_key(const std::optional<std::vector<std::string>>& patterns, const std::string& key) {
  return !patterns || std::ranges::any_of(*patterns, [&](const std::string& it) {
    return it == key || matches(it, key) || matches(it, place_of(key).name);
  });
}

bool names_lock_key(const std::vector<std::string>& patterns, const std::string& word) {
  return std::ranges::any_of(
      patterns, [&](const std::string& it) { return it == word || matches(place_of(it).name, word); });
}

std::string pattern_of(std::string_view key) {
  std::string pattern;
  for (const char letter : key) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

KeyPlace place_of(const std::string& key) {
  const std::size_t end = key.find_first_not_of("0123456789", 2);
  if (!key.starts_with("db") || end == 2 || end == std::string::npos || key[end] != '/') return {"0", key};
  return {key.substr(2, end - 2), key.substr(end + 1)};
}

}  // namespace locklab::probe
