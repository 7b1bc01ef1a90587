#include "reports/pages/lua_tokens.hpp"

#include <cctype>
#include <string>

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
    return block > 0 ? block + 2 : std::min(text.find_first_of("\r\n"), text.size());
  }
  if (const std::size_t block = long_bracket(text)) return block;
  if (text.starts_with("..")) return text.starts_with("...") ? 3 : 2;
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

}  // namespace

LuaTokens::LuaTokens(std::string_view source) {
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_length(source));
    source.remove_prefix(token.size());
    if (!token.starts_with("--") && std::isspace(static_cast<unsigned char>(token[0])) == 0)
      all_.push_back(token);
  }
}

bool LuaTokens::is_number(Place at) const {
  return !(*this)[at].empty() && std::isdigit(static_cast<unsigned char>((*this)[at][0])) != 0;
}

bool LuaTokens::is_keyword(Place at) const {
  return is(at,
            {"and",   "break", "do",  "else", "elseif", "end",    "false", "for",  "function", "if",   "in",
             "local", "nil",   "not", "or",   "repeat", "return", "then",  "true", "until",    "while"});
}

bool LuaTokens::is_name(Place at) const {
  return !(*this)[at].empty() && is_name_letter((*this)[at][0]) && !is_number(at) && !is_keyword(at);
}

bool LuaTokens::is_text(Place at) const {
  const std::string_view token = (*this)[at];
  return token.size() > 1 && (token[0] == '"' || token[0] == '\'' || token[0] == '[');
}

LuaTokens::Place LuaTokens::partner(Place at) const {
  const int step = is(at, {"(", "[", "{"}) ? 1 : -1;
  for (int depth = 0; at >= 0 && at < size(); at += step) {
    depth += (is(at, {"(", "[", "{"}) ? 1 : 0) - (is(at, {")", "]", "}"}) ? 1 : 0);
    if (depth == 0) break;
  }
  return at;
}

}  // namespace locklab
