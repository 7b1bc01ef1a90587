#include "sim/survey/stock_in_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <map>
#include <ranges>

#include "sim/survey/code_words.hpp"

namespace locklab {
namespace {

using Line = std::vector<std::string>;  // see code_words
using Names = std::set<std::string>;

auto places_in(const Line& words) { return std::views::iota(std::size_t{2}, words.size() - 1); }

bool is_name(const std::string& word) {
  return std::isalpha(static_cast<unsigned char>(word[0])) != 0 || word[0] == '_';
}

std::optional<int> whole_number(const std::string& word) {
  const double number = std::strtod(word.c_str(), nullptr);
  if (word.empty() || std::isdigit(static_cast<unsigned char>(word[0])) == 0 || number > INT32_MAX)
    return std::nullopt;
  return static_cast<int>(number);
}

// The places of the two words on either side of such a sign, if one begins here.
std::optional<std::pair<std::size_t, std::size_t>> operands_of(const Names& signs, const Line& words,
                                                               std::size_t at) {
  if (!signs.contains(words[at]) || words[at - 1] == words[at]) return std::nullopt;
  const bool is_double = words[at + 1] == "=" || words[at + 1] == words[at];
  return std::pair(at - 1, at + (is_double ? 2 : 1));
}

std::vector<std::string> assigned_in(const Line& words) {
  std::vector<std::string> names;
  bool is_assigned = false;
  for (std::size_t at = words.size() - 2; at >= 2; --at) {
    if (words[at] == ",") continue;
    is_assigned = words[at + 1] == "=" || (is_assigned && words[at + 1] == ",");
    if (is_assigned && is_name(words[at])) names.push_back(words[at]);
  }
  return names;
}

// The calls that read the stock, and the names that a line with any of these assigns.
Names names_of_stock(const std::vector<Line>& lines) {
  std::multimap<std::string, const Line*> uses;
  for (const Line& words : lines) {
    for (const std::size_t at : places_in(words)) uses.emplace(words[at], &words);
  }
  Names names;
  std::set<const Line*> followed;
  for (std::vector<std::string> pending{"stock", "stock_for_update"}; !pending.empty();) {
    const auto [name, is_new] = names.insert(pending.back());
    pending.pop_back();
    if (!is_new) continue;
    for (auto [use, end] = uses.equal_range(*name); use != end; ++use) {
      if (followed.insert(use->second).second)
        std::ranges::copy(assigned_in(*use->second), std::back_inserter(pending));
    }
  }
  return names;
}

// Whether the bracket opens the arguments of a function that may go on to compare them.
bool opens_unknown_call(const Line& words, std::size_t at) {
  static const Names keywords{"if", "elseif", "while", "until", "and", "or", "not", "return", "function"};
  static const Names functions{"log", "error", "assert", "tostring", "tonumber"};
  static const Names libraries{"db", "math", "string"};
  const std::string& callee = words[at - 1];
  if (words[at - 2] == "." && words[at - 3] != ".") return !libraries.contains(words[at - 3]);
  if (words[at - 2] == "function") return false;
  return callee == "]" || callee == ")" ||
         (is_name(callee) && !keywords.contains(callee) && !functions.contains(callee));
}

// `in_call` says of each open bracket whether what stands in it is handed to such a call, or to a table.
void follow_brackets(const Line& words, std::size_t at, std::vector<bool>& in_call) {
  const std::string& word = words[at];
  if (word == "(") in_call.push_back(in_call.back() || opens_unknown_call(words, at));
  if (word == "{" || word == "[") in_call.push_back(true);
  if ((word == ")" || word == "}" || word == "]") && in_call.size() > 1) in_call.pop_back();
  if (word == "function") in_call.back() = false;
}

// Whether one of the names is an argument of such a call, is returned, or goes into a table.
bool is_handed_on(const Names& names, const std::vector<Line>& lines) {
  std::vector<bool> in_call{false};
  for (const Line& words : lines) {
    bool leaves = false;
    for (const std::size_t at : places_in(words)) {
      const std::string& word = words[at];
      follow_brackets(words, at, in_call);
      if (word == "return" || word == "end") leaves = word == "return";
      if (word == "=" && (words[at - 1] == "]" || words[at - 2] == ".")) leaves = true;
      if (names.contains(word) && (leaves || in_call.back())) return true;
    }
  }
  return false;
}

// The last argument of a wait, or of a command that sets a TTL.
bool is_time(const LexedLine& lexed, const Line& words, std::size_t at) {
  const bool has_ttl = std::ranges::any_of(std::array{"PX", "EX'", "EX\"", "EXPIRE"}, [&](const char* word) {
    return lexed.strings.find(word) != std::string::npos;
  });
  return words[at + 1] == ")" &&
         ((has_ttl && words[at - 1] == ",") || words[at - 2] == "sleep" || words[at - 2] == "work");
}

// In its code and in its strings, which may be scripts.
std::set<int> all_numbers(const std::vector<LexedLine>& text) {
  std::set<int> numbers;
  for (const LexedLine& lexed : text) {
    for (const Line& words : {code_words({lexed}), code_words({{lexed.strings}})}) {
      for (const std::size_t at : places_in(words)) {
        if (const auto number = whole_number(words[at]); number && !is_time(lexed, words, at))
          numbers.insert(*number);
      }
    }
  }
  return numbers;
}

// The words on either side of some signs, on the lines that have the stock.
struct Operands {
  Names words;
  bool has_no_literal = false;  // beside one of the signs
};

Operands operands_beside(const Names& signs, const Names& stock, const std::vector<Line>& lines) {
  Operands found;
  for (const Line& words : lines) {
    if (std::ranges::none_of(words, [&](const std::string& word) { return stock.contains(word); })) continue;
    for (const std::size_t at : places_in(words)) {
      const auto places = operands_of(signs, words, at);
      if (!places) continue;
      const Names both{words[places->first], words[places->second]};
      found.words.insert(both.begin(), both.end());
      found.has_no_literal |= std::ranges::none_of(
          both, [](const std::string& word) { return word == "nil" || whole_number(word); });
    }
  }
  return found;
}

// The numbers that the words are, or that are assigned to them.
std::set<int> numbers_among(const Names& chosen, const std::vector<Line>& lines) {
  std::set<int> numbers;
  for (const Line& words : lines) {
    for (const std::size_t at : places_in(words)) {
      const std::optional<int> number = whole_number(words[at]);
      const bool is_assigned =
          words[at - 1] == "=" && is_name(words[at - 2]) && chosen.contains(words[at - 2]);
      if (number && (is_assigned || chosen.contains(words[at]))) numbers.insert(*number);
    }
  }
  return numbers;
}

}  // namespace

std::set<int> numbers_beside_stock(const Design& design) {
  constexpr std::size_t kMostPairs = 10'000;
  const std::vector<LexedLine> text = lexed_lines(design.source);
  std::vector<Line> lines;
  lines.reserve(text.size());
  for (const LexedLine& lexed : text) lines.push_back(code_words({lexed}));
  const Names stock = names_of_stock(lines);
  const Operands compared = operands_beside({"<", ">", "==", "~", "%"}, stock, lines);
  const std::set<int> limits = numbers_among(compared.words, lines);
  const std::set<int> terms = numbers_among(operands_beside({"+", "-"}, stock, lines).words, lines);
  const std::set<int> factors = numbers_among(operands_beside({"*", "/"}, stock, lines).words, lines);

  std::set<int> numbers = compared.has_no_literal || is_handed_on(stock, lines) ? all_numbers(text) : limits;
  numbers.insert(terms.begin(), terms.end());
  numbers.insert(factors.begin(), factors.end());
  const auto add = [&](std::int64_t number) {
    numbers.insert(static_cast<int>(std::min<std::int64_t>(number, INT32_MAX)));
  };
  for (const std::int64_t limit :
       limits | std::views::take(kMostPairs / (1 + terms.size() + factors.size()))) {
    for (const int term : terms) {
      add(limit + term);
      add(std::abs(limit - term));
    }
    for (const int factor : factors) {
      add(limit * factor);
      add(limit / std::max(1, factor));
    }
  }
  return numbers;
}

}  // namespace locklab
