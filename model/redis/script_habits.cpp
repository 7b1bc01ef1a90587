#include "model/redis/script_habits.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>
#include <vector>

#include "model/text.hpp"

namespace locklab {
namespace {

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// The length of the long bracket, such as [==[ ... ]==], with which `text` begins; or 0.
std::size_t long_bracket(std::string_view text) {
  const std::size_t level = text.find_first_not_of('=', 1);
  if (!text.starts_with('[') || level == std::string_view::npos || text[level] != '[') return 0;
  const std::size_t close = text.find(']' + std::string(level - 1, '=') + ']');
  return close == std::string_view::npos ? text.size() : close + level + 1;
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with("--")) {
    const std::size_t block = long_bracket(text.substr(2));
    return block > 0 ? block + 2 : std::min(text.find('\n'), text.size());
  }
  if (const std::size_t block = long_bracket(text)) return block;
  std::size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  if (is_name_letter(text[0])) return std::ranges::find_if_not(text, is_name_letter) - text.begin();
  return text.size() > 1 && text[1] == '=' && std::string_view("=~<>").find(text[0]) != std::string_view::npos
             ? 2
             : 1;
}

class Tokens {
 public:
  explicit Tokens(std::string_view script) {
    while (!script.empty()) {
      const std::string_view token = script.substr(0, token_length(script));
      script.remove_prefix(token.size());
      if (!token.starts_with("--") && std::isspace(static_cast<unsigned char>(token[0])) == 0)
        all_.push_back(token);
    }
  }

  [[nodiscard]] std::ptrdiff_t size() const { return std::ssize(all_); }
  [[nodiscard]] std::string_view operator[](std::ptrdiff_t at) const {
    return at >= 0 && at < size() ? all_[at] : "";
  }
  [[nodiscard]] bool is(std::ptrdiff_t at, std::initializer_list<std::string_view> any) const {
    return std::ranges::count(any, (*this)[at]) > 0;
  }
  [[nodiscard]] bool is_number(std::ptrdiff_t at) const {
    return !(*this)[at].empty() && std::isdigit(static_cast<unsigned char>((*this)[at][0])) != 0;
  }
  // The bracket that matches the one at `at`.
  [[nodiscard]] std::ptrdiff_t partner(std::ptrdiff_t at) const {
    const int step = (*this)[at] == "(" ? 1 : -1;
    for (int depth = 0; at >= 0 && at < size(); at += step) {
      depth += ((*this)[at] == "(" ? 1 : 0) - ((*this)[at] == ")" ? 1 : 0);
      if (depth == 0) break;
    }
    return at;
  }

 private:
  std::vector<std::string_view> all_;
};

bool compares_numbers(const Tokens& tokens, std::ptrdiff_t at) {
  return tokens.is_number(at - 1) || tokens.is_number(at + 1) || tokens.is(at + 1, {"tonumber", "#", "-"}) ||
         (tokens[at - 1] == ")" && tokens[tokens.partner(at - 1) - 1] == "tonumber");
}

// Whether the value from `first` to `last` is returned as it is, or compared with zero or less.
bool is_only_passed_on(const Tokens& tokens, std::ptrdiff_t first, std::ptrdiff_t last) {
  if (tokens[first - 1] == "return" && tokens.is(last + 1, {"", ";", "end", "else", "elseif"})) return true;
  const std::ptrdiff_t number = last + (tokens[last + 2] == "-" ? 3 : 2);
  return tokens.is(first - 1, {"if", "elseif", "and", "or", "(", "return"}) &&
         tokens.is(last + 1, {"==", "~=", "<", "<=", ">", ">="}) &&
         (tokens[number] == "0" || (number == last + 3 && tokens.is_number(number))) &&
         tokens.is(number + 1, {"", "then", "and", "or", ")", "end", ";"});
}

// `at` is the command's name, as in redis.call('PTTL', key).
bool passes_time_left_on(const Tokens& tokens, std::ptrdiff_t at) {
  const std::ptrdiff_t first = at - 4;
  if (tokens[first] != "redis" || tokens[at - 1] != "(") return false;
  const std::ptrdiff_t last = tokens.partner(at - 1);
  if (tokens[first - 3] != "local" || tokens[first - 1] != "=") return is_only_passed_on(tokens, first, last);
  if (!tokens.is(last + 1, {";", "if", "return", "local", "redis"})) return false;
  for (std::ptrdiff_t use = last; use < tokens.size(); ++use) {
    if (tokens[use] == tokens[first - 2] && !is_only_passed_on(tokens, use, use)) return false;
  }
  return true;
}

}  // namespace

ScriptHabits habits_of(std::string_view script) {
  const Tokens tokens(script);
  ScriptHabits habits;
  bool names_pttl = false;
  for (std::ptrdiff_t at = 0; at < tokens.size(); ++at) {
    const bool orders = tokens.is(at, {"<", "<=", ">", ">="});
    const bool negative_constant =
        tokens.is(at - 1, {"==", "~=", ",", "(", "return"}) && tokens.is_number(at + 1);
    const bool takes_apart = tokens.is(at, {"sub", "byte", "find", "match", "gmatch", "gfind", "gsub",
                                            "upper", "lower", "reverse", "sort", "struct"});
    habits.looks_in_text |= takes_apart || (orders && !compares_numbers(tokens, at));
    habits.computes |= takes_apart || orders || (tokens[at] == "-" && !negative_constant) ||
                       tokens.is(at, {"+", "*", "/", "%", "^", "for", "tonumber", "math", "string", "format",
                                      "bit", "cjson"});
    const bool is_pttl =
        tokens[at].size() == 6 && folded(tokens[at].substr(1, 4)) == "pttl" && !is_name_letter(tokens[at][0]);
    names_pttl |= is_pttl;
    habits.reads_time_left |= tokens[at] == "function" || (is_pttl && !passes_time_left_on(tokens, at));
  }
  habits.reads_time_left |= !names_pttl;  // it may still put the name together
  return habits;
}

}  // namespace locklab
