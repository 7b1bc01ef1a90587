// A bound on the steps that Lua's pattern matcher takes, which nothing can interrupt. Lua 5.1 and 5.4 are in
// different libraries and both need it, so it is all here.
#pragma once
#include <cstddef>
#include <string_view>

namespace locklab {

inline constexpr std::size_t kMaxPatternBytes = 256;

// The character, %-class or [set] that starts the pattern.
inline std::string_view first_pattern_item(std::string_view pattern) {
  if (!pattern.starts_with('[')) return pattern.substr(0, pattern.starts_with('%') ? 2 : 1);
  std::size_t at = pattern.starts_with("[^") ? 2 : 1;
  // Its first member may be a ']'.
  for (const std::size_t first = at; at < pattern.size() && (at == first || pattern[at] != ']'); ++at) {
    if (pattern[at] == '%') ++at;
  }
  return pattern.substr(0, at + 1);
}

// Whether a run of `item` can end in one place only, as in "%d+:" or "[^,]*,".
inline bool has_one_end(std::string_view item, std::string_view rest) {
  while (rest.starts_with('(') || rest.starts_with(')')) rest.remove_prefix(1);
  const std::string_view next = first_pattern_item(rest);
  if (next.empty() || rest.substr(next.size()).find_first_of("*-?") == 0) return false;
  if (item.size() == 4 && item.starts_with("[^")) return next == item.substr(2, 1) && next != ".";
  const bool word =
      item.size() == 2 && item[0] == '%' && std::string_view("adluwx").find(item[1]) != item.npos;
  return word && (next == "%-" || next == "%." || next.find_first_of(":,;|/=@#_ ") == 0);
}

// At worst, the matcher tries every way to share the subject among the items that stretch. A free start is
// one.
inline double pattern_steps(std::string_view pattern, double subject_size) {
  double steps = static_cast<double>(pattern.size()) + 1;
  int elastic = pattern.starts_with('^') ? 0 : 1;
  bool scans = false;
  while (!pattern.empty()) {
    const std::string_view item =
        pattern.starts_with("%b") ? pattern.substr(0, 4) : first_pattern_item(pattern);
    pattern.remove_prefix(item.size());
    const bool repeats = pattern.find_first_of("*+-?") == 0 && item != "(" && item != ")";
    if (repeats) pattern.remove_prefix(1);
    // A back-reference compares a whole capture.
    const bool compares = item.size() == 2 && item[0] == '%' && item[1] >= '1' && item[1] <= '9';
    if (repeats && has_one_end(item, pattern)) {
      scans = true;
    } else if (repeats || compares || item.starts_with("%b")) {
      ++elastic;
    }
  }
  for (int item = elastic + (scans ? 1 : 0); item > 0; --item) steps *= (subject_size + item) / item;
  return steps;
}

}  // namespace locklab
