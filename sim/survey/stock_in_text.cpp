#include "sim/survey/stock_in_text.hpp"

#include <algorithm>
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

bool stands_beside(const Names& signs, const Line& words, std::size_t at) {
  return signs.contains(words[at + 1]) || signs.contains(words[at - (words[at - 1] == "=" ? 2 : 1)]);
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

// The lines on which one of the names is an argument of such a call, or is returned.
std::set<const Line*> lines_that_hand_on(const Names& names, const std::vector<Line>& lines) {
  std::set<const Line*> found;
  std::vector<bool> in_call{false};  // by the depth of brackets
  for (const Line& words : lines) {
    bool returns = false;
    for (const std::size_t at : places_in(words)) {
      const std::string& word = words[at];
      if (word == "(" || word == "{") in_call.push_back(in_call.back() || opens_unknown_call(words, at));
      if ((word == ")" || word == "}") && in_call.size() > 1) in_call.pop_back();
      if (word == "function") in_call.back() = false;
      if (word == "return" || word == "end") returns = word == "return";
      if (names.contains(word) && (returns || in_call.back())) found.insert(&words);
    }
  }
  return found;
}

// The numbers that the words are, or that they name.
std::set<int> numbers_among(const Names& chosen, const std::vector<Line>& lines) {
  std::set<int> numbers;
  for (const Line& words : lines) {
    for (const std::size_t at : places_in(words)) {
      const std::optional<int> number = whole_number(words[at]);
      if (number && (chosen.contains(words[at]) ||
                     (words[at - 1] == "=" && is_name(words[at - 2]) && chosen.contains(words[at - 2]))))
        numbers.insert(*number);
    }
  }
  return numbers;
}

}  // namespace

std::set<int> numbers_beside_stock(const Design& design) {
  const Names comparing{"<", ">", "==", "~", "%"};
  const Names computing{"/", "*", "+", "-"};
  std::vector<Line> lines;
  std::vector<Line> strings;  // which may be scripts
  for (const LexedLine& lexed : lexed_lines(design.source)) {
    lines.push_back(code_words({lexed}));
    strings.push_back(code_words({{lexed.strings}}));
  }
  const Names stock = names_of_stock(lines);
  const std::set<const Line*> handing_on = lines_that_hand_on(stock, lines);
  Names chosen;
  for (const Line& words : lines) {
    const bool has_stock =
        std::ranges::any_of(words, [&](const std::string& word) { return stock.contains(word); });
    for (const std::size_t at : places_in(words)) {
      if (handing_on.contains(&words) || (has_stock && stands_beside(computing, words, at)) ||
          ((has_stock || !handing_on.empty()) && stands_beside(comparing, words, at)))
        chosen.insert(words[at]);
    }
  }
  if (handing_on.empty()) return numbers_among(chosen, lines);
  for (Line& words : strings) {
    for (const std::size_t at : places_in(words)) {
      if (stands_beside(comparing, words, at)) chosen.insert(words[at]);
    }
    lines.push_back(std::move(words));
  }
  return numbers_among(chosen, lines);
}

}  // namespace locklab
