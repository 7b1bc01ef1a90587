#include "model/servers/redis/scripts/script_analysis.hpp"

#include <string>

#include "model/servers/redis/scripts/script_tokens.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

using Place = ScriptTokens::Place;

// For which stand-ins a construct is known to be exact. No token spells a number, so arithmetic on one fails
// as it does on the real token.
enum class Exact : std::uint8_t { always, for_tokens, unknown };

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> any) {
  return std::ranges::count(any, word) > 0;
}

// Whether `test` holds wherever the name at `at` is used as a variable.
template <class Test>
bool at_every_use(const ScriptTokens& tokens, Place at, Test test) {
  for (Place use = 0; use < tokens.size(); ++use) {
    if (tokens[use] == tokens[at] && !tokens.is(use - 1, {".", ":"}) && !test(use)) return false;
  }
  return true;
}

// In small letters, the command that redis.call(...) at `at` names outright; otherwise empty.
std::string command_at(const ScriptTokens& tokens, Place at) {
  const bool named = tokens[at] == "redis" && tokens[at + 1] == "." && tokens.is(at + 2, {"call", "pcall"}) &&
                     tokens[at + 3] == "(" && tokens.is(at + 5, {",", ")"});
  return named ? folded(tokens.literal(at + 4)) : "";
}

// ---- Lengths ----

bool begins_list(const ScriptTokens& tokens, Place at) {
  if (tokens[at] != "{" &&
      !is_one_of(command_at(tokens, at), {"hgetall", "hkeys", "hmget", "hvals", "lrange", "mget", "smembers",
                                          "zrange", "zrangebyscore", "zrevrange", "zrevrangebyscore"}))
    return false;
  const Place next = tokens.partner(tokens[at] == "{" ? at : at + 3) + 1;
  return tokens.is_name(next) || tokens.is(next, {";", "if", "for", "while", "local", "return"});
}

// Whether the variable never holds a text, whose length would be that of a stand-in.
bool is_list(const ScriptTokens& tokens, Place at) {
  return tokens.is_name(at) && !tokens.is(at + 1, {"[", ".", ":", "("}) &&
         at_every_use(tokens, at, [&](Place use) {
           if (tokens[use + 1] == "=") return tokens[use - 1] == "local" && begins_list(tokens, use + 2);
           return tokens[use - 1] == "#" || tokens[use + 1] == "[" ||
                  (tokens[use - 1] == "(" && tokens.is(use - 2, {"ipairs", "unpack", "insert", "remove"}) &&
                   tokens[use - 3] != "function");
         });
}

// ---- Joining and ordering ----

// Next to one of these, no two texts can be joined into a token or a time.
bool is_separator(char letter) {
  return std::string_view(":/_|,;=@#{}").find(letter) != std::string_view::npos;
}

bool joins_at_separator(const ScriptTokens& tokens, Place at) {
  const std::string_view left = tokens.literal(at - 1);
  const std::string_view right = tokens.literal(at + 1);
  // After a name or a bracket, a text is the argument of a call, which is never on the list.
  return (!left.empty() && is_separator(left.back())) || (!right.empty() && is_separator(right.front()));
}

// Whether the operand that lies from `at` in the direction `step` might be made by `..`.
bool may_be_joined(const ScriptTokens& tokens, Place at, int step) {
  for (; !tokens.is(at, {"", ",", ";", "="}) && !tokens.is_keyword(at); at += step) {
    if (tokens[at] == "..") return true;
    if (!tokens.is(at, {"(", "[", "{", ")", "]", "}"})) continue;
    if (tokens.is(at, {"(", "[", "{"}) != (step > 0)) break;
    at = tokens.partner(at);
  }
  return false;
}

bool compares_numbers(const ScriptTokens& tokens, Place at) {
  const bool left = tokens.is_number(at - 1) || tokens[at - 2] == "#" ||
                    (tokens[at - 1] == ")" && tokens[tokens.partner(at - 1) - 1] == "tonumber");
  const bool right = tokens.is_number(at + 1) || tokens.is(at + 1, {"tonumber", "#", "-"});
  return (left && !may_be_joined(tokens, at - 1, -1)) || (right && !may_be_joined(tokens, at + 1, 1));
}

// ---- Calls ----

// Whether string.format only joins its arguments, with separators between them.
bool only_joins(std::string_view format) {
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 2)) {
    if (!is_one_of(format.substr(at + 1, 1), {"s", "d"}) || (at > 0 && !is_separator(format[at - 1])) ||
        (at + 2 < format.size() && !is_separator(format[at + 2])))
      return false;
  }
  return !format.empty();
}

// `open` is the bracket after the function's name.
Exact library_call(const ScriptTokens& tokens, std::string_view library, std::string_view name, Place open) {
  if (library == "redis" &&
      is_one_of(name, {"call", "pcall", "error_reply", "status_reply", "replicate_commands"}))
    return Exact::always;
  if (library == "math" || library == "bit" || (library == "redis" && name == "log") ||
      (library == "table" && is_one_of(name, {"insert", "remove", "getn"})))
    return Exact::for_tokens;
  if (library == "string" && name == "format" && tokens[open + 2] == "," &&
      only_joins(tokens.literal(open + 1)))
    return Exact::for_tokens;
  return Exact::unknown;
}

// A function that a script can get in any other way, such as by indexing a text, does nothing until it is
// called. So a call is exact if it names a listed function, and that name is never given another meaning.
Exact call(const ScriptTokens& tokens, Place open) {
  const Place name = open - 1;
  if (tokens[open] != "(" || !tokens.is_name(name) || tokens[name - 1] == ":") return Exact::unknown;
  if (tokens[name - 1] == ".") {
    const Place library = name - 2;
    const bool is_library = tokens.is_name(library) && !tokens.is(library - 1, {".", ":"}) &&
                            at_every_use(tokens, library, [&](Place use) { return tokens[use + 1] == "."; });
    return is_library ? library_call(tokens, tokens[library], tokens[name], open) : Exact::unknown;
  }
  if (!at_every_use(tokens, name, [&](Place use) { return tokens[use + 1] == "("; })) return Exact::unknown;
  const bool one_name = tokens[open + 2] == ")";
  if (tokens.is(name, {"type", "tostring", "ipairs", "assert"}) || (tokens[name] == "unpack" && one_name))
    return Exact::always;
  if (tokens.is(name, {"tonumber", "unpack", "select", "error"})) return Exact::for_tokens;
  // The script's own function, whose body is judged like the rest. With a name of Lua's, a call might mean
  // either.
  const bool is_own = !at_every_use(tokens, name, [&](Place use) { return tokens[use - 1] != "function"; });
  const bool is_lua_s = tokens.is(name, {"getmetatable", "next", "pairs", "pcall", "rawequal", "rawget",
                                         "rawset", "setmetatable", "xpcall"});
  return is_own && !is_lua_s ? Exact::always : Exact::unknown;
}

bool begins_arguments(const ScriptTokens& tokens, Place at) {
  if (!tokens.is(at, {"(", "{"}) && !tokens.is_text(at)) return false;
  return tokens.is_name(at - 1) || tokens.is(at - 1, {")", "]"});
}

// ---- The list ----

Exact construct_at(const ScriptTokens& tokens, Place at) {
  const auto only_if = [](bool known, Exact exact) { return known ? exact : Exact::unknown; };
  if (begins_arguments(tokens, at)) return call(tokens, at);
  // An escape could spell a stand-in.
  if (tokens.is_text(at)) return only_if(tokens[at].find('\\') == std::string_view::npos, Exact::always);
  if (tokens[at] == "in")
    return only_if(tokens[at + 1] == "ipairs" && tokens[tokens.partner(at + 2) + 1] == "do", Exact::always);
  if (tokens[at] == "for") return tokens[at + 2] == "=" ? Exact::for_tokens : Exact::always;
  if (tokens[at] == "#") return only_if(is_list(tokens, at + 1), Exact::always);
  if (tokens[at] == "..") return only_if(joins_at_separator(tokens, at), Exact::always);
  if (tokens.is(at, {"<", "<=", ">", ">="})) return only_if(compares_numbers(tokens, at), Exact::for_tokens);
  if (tokens[at] == "-" && tokens.is(at - 1, {"==", "~=", ",", "(", "return"}) && tokens.is_number(at + 1))
    return Exact::always;
  if (tokens.is(at, {"+", "-", "*", "/", "%", "^"})) return Exact::for_tokens;
  return only_if(tokens.is_name(at) || tokens.is_keyword(at) || tokens.is_number(at) ||
                     tokens.is(at, {"==", "~=", "=", "(", ")", "[", "]", "{", "}", ",", ";", ".", "..."}),
                 Exact::always);
}

// ---- The time left ----

// Whether the value from `first` to `last` is returned as it is, or compared with zero or less.
bool is_only_passed_on(const ScriptTokens& tokens, Place first, Place last) {
  if (tokens[first - 1] == "return" && tokens.is(last + 1, {"", ";", "end", "else", "elseif"})) return true;
  const Place number = last + (tokens[last + 2] == "-" ? 3 : 2);
  return tokens.is(first - 1, {"if", "elseif", "and", "or", "(", "return"}) &&
         tokens.is(last + 1, {"==", "~=", "<", "<=", ">", ">="}) &&
         (tokens[number] == "0" || (number == last + 3 && tokens.is_number(number))) &&
         tokens.is(number + 1, {"", "then", "and", "or", ")", "end", ";"});
}

// `at` is the command's name, as in redis.call('PTTL', key).
bool passes_time_left_on(const ScriptTokens& tokens, Place at) {
  const Place first = at - 4;
  if (tokens[first] != "redis" || tokens[at - 1] != "(") return false;
  const Place last = tokens.partner(at - 1);
  if (tokens[first - 3] != "local" || tokens[first - 1] != "=") return is_only_passed_on(tokens, first, last);
  if (!tokens.is(last + 1, {";", "if", "return", "local", "redis"})) return false;
  for (Place use = last; use < tokens.size(); ++use) {
    if (tokens[use] == tokens[first - 2] && !is_only_passed_on(tokens, use, use)) return false;
  }
  return true;
}

// Whether it is plain from the text which commands the script runs, and that each PTTL is only passed on.
bool only_passes_time_left_on(const ScriptTokens& tokens) {
  bool names_pttl = false;
  for (Place at = 0; at < tokens.size(); ++at) {
    if (tokens.is(at, {"function", "_G"})) return false;
    if (tokens[at] != "redis" || (tokens[at + 1] == "." && !tokens.is(at + 2, {"call", "pcall"}))) continue;
    const std::string command = command_at(tokens, at);
    if (command.empty() || (command == "pttl" && !passes_time_left_on(tokens, at + 4))) return false;
    names_pttl |= command == "pttl";
  }
  return names_pttl;
}

}  // namespace

ScriptAnalysis analyse(std::string_view script) {
  const ScriptTokens tokens(script);
  Exact exact = Exact::always;
  for (Place at = 0; at < tokens.size() && exact != Exact::unknown; ++at)
    exact = std::max(exact, construct_at(tokens, at));
  return {.computes = exact != Exact::always,
          .looks_in_text = exact == Exact::unknown,
          .reads_time_left = !only_passes_time_left_on(tokens)};
}

}  // namespace locklab
