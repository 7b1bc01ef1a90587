// Which keys of a program are its lock, by patterns such as KEYS takes.
#pragma once
#include <optional>
#include <string>
#include <vector>

namespace locklab::probe {

// A key of database 3 is called "db3/NAME". While the patterns are unknown, any key may be the lock.
bool is_lock_key(const std::optional<std::vector<std::string>>& patterns, const std::string& key);
// The same of a command's word, which tells no database.
bool names_lock_key(const std::vector<std::string>& patterns, const std::string& word);

// The pattern that only this key matches.
std::string pattern_of(std::string_view key);

struct KeyPlace {
  std::string database;
  std::string name;
};
KeyPlace place_of(const std::string& key);

}  // namespace locklab::probe
