#include "sim/survey/source_uses.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <set>

#include "model/lua/source/compiled_design.hpp"
#include "model/lua/source/source_text.hpp"

namespace locklab {
namespace {

// The names and single signs of the code, between two empty words.
std::vector<std::string> code_words(const std::vector<LexedLine>& lines) {
  const auto in_name = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
  };
  std::vector<std::string> words(2);
  for (const LexedLine& line : lines) {
    for (char before = ' '; const char letter : line.code) {
      if ((in_name(before) && in_name(letter)) || (before == '=' && letter == '=')) {
        words.back() += letter;
      } else if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
        words.emplace_back(1, letter);
      }
      before = letter;
    }
  }
  words.emplace_back();
  return words;
}

// What the functions that are handed a lock call it.
std::set<std::string> lock_names(const std::vector<std::string>& words) {
  const std::set<std::string> takers{"acquire", "release", "request", "purchase"};
  std::set<std::string> names{"lock"};
  for (std::size_t at = 0; at + 3 < words.size(); ++at) {
    if (words[at] == "function" && takers.contains(words[at + 1])) names.insert(words[at + 3]);
  }
  return names;
}

LeaseUse field_use(const std::vector<std::string>& words, std::string_view field) {
  const std::set<std::string> locks = lock_names(words);
  bool read = false;
  bool read_of_lock = false;
  bool set = false;
  bool set_on_lock = false;
  for (std::size_t at = 2; at + 1 < words.size(); ++at) {
    if (words[at] != field) continue;
    const bool is_field = words[at - 1] == "." && words[at - 2] != ".";
    const bool of_lock = is_field && locks.contains(words[at - 2]);
    if (words[at + 1] == "=") {
      set = set || is_field || words[at - 1] == "{" || words[at - 1] == "," || words[at - 1] == ";";
      set_on_lock = set_on_lock || of_lock;
    } else {
      read = read || is_field;
      read_of_lock = read_of_lock || of_lock;
    }
  }
  if (!read) return LeaseUse::none;
  return !set || (read_of_lock && !set_on_lock) ? LeaseUse::read : LeaseUse::unclear;
}

using Line = std::vector<std::string>;  // see code_words

bool is_name(const std::string& word) {
  return std::isalpha(static_cast<unsigned char>(word[0])) != 0 || word[0] == '_';
}

bool is_assigned(const Line& words, std::size_t at) {
  while (words[at + 1] == "," && at + 3 < words.size()) at += 2;
  return words[at + 1] == "=";
}

bool is_operand(const Line& words, std::size_t at) {
  const std::set<std::string> signs{"<", ">", "==", "~", "%", "/", "*", "+", "-"};
  return signs.contains(words[at + 1]) || signs.contains(words[at - (words[at - 1] == "=" ? 2 : 1)]);
}

std::optional<int> whole_number(const std::string& word) {
  const double number = std::strtod(word.c_str(), nullptr);
  if (word.empty() || std::isdigit(static_cast<unsigned char>(word[0])) == 0 || number > INT32_MAX)
    return std::nullopt;
  return static_cast<int>(number);
}

// Those that read the stock, or a name that such a line assigns.
std::vector<Line> lines_with_stock(std::vector<Line> rest) {
  std::set<std::string> names{"stock", "stock_for_update"};
  const auto has_stock = [&](const Line& words) {
    return std::ranges::any_of(words, [&](const std::string& word) { return names.contains(word); });
  };
  std::vector<Line> found;
  for (auto next = rest.begin(); (next = std::ranges::find_if(rest, has_stock)) != rest.end();
       rest.erase(next)) {
    const Line& words = found.emplace_back(std::move(*next));
    for (std::size_t at = 2; at + 1 < words.size(); ++at) {
      if (is_name(words[at]) && is_assigned(words, at)) names.insert(words[at]);
    }
  }
  return found;
}

}  // namespace

std::set<int> numbers_beside_stock(const Design& design) {
  std::vector<Line> lines;
  std::multimap<std::string, int> constants;
  for (const LexedLine& lexed : lexed_lines(design.source)) {
    const Line& words = lines.emplace_back(code_words({lexed}));
    for (std::size_t at = 2; at + 2 < words.size(); ++at) {
      if (const auto number = whole_number(words[at + 2]);
          number && words[at + 1] == "=" && is_name(words[at]))
        constants.emplace(words[at], *number);
    }
  }
  std::set<int> numbers;
  for (const Line& words : lines_with_stock(std::move(lines))) {
    for (std::size_t at = 2; at + 1 < words.size(); ++at) {
      if (!is_operand(words, at)) continue;
      if (const auto number = whole_number(words[at])) numbers.insert(*number);
      for (auto [named, end] = constants.equal_range(words[at]); named != end; ++named)
        numbers.insert(named->second);
    }
  }
  return numbers;
}

bool handles_stock(const Design& design) {
  const bool harness_has_code = design.harness.value_or("").find_first_not_of(" \n") != std::string::npos;
  if (harness_has_code || design.has_invariant) return true;
  const CompiledDesign compiled(design, Values::exact);
  if (compiled.code.last_use_of_env >= compiled.design_address) return true;
  const auto uses = [&](std::string_view name, bool written) {
    return std::ranges::any_of(compiled.code.globals, [&](const GlobalUse& use) {
      return use.address >= compiled.design_address && use.name == name && use.written == written;
    });
  };
  for (const std::string_view name : {"db", "_G", "purchase", "request"}) {
    if (uses(name, false)) return true;
  }
  // The calling code hands purchase() to `pcall`, and its failure to `error`.
  return uses("db", true) || uses("pcall", true) || uses("error", true);
}

LeaseUse lease_use(const Design& design) {
  const std::vector<LexedLine> lines = lexed_lines(design.source);
  const std::vector<std::string> words = code_words(lines);
  if (std::ranges::count(words, "zk") > 0) return LeaseUse::read;
  const bool in_string = std::ranges::any_of(lines, [](const LexedLine& line) {
    return line.strings.find("ttl") != std::string::npos || line.strings.find("retry") != std::string::npos;
  });
  return std::max(
      {field_use(words, "ttl"), field_use(words, "retry"), in_string ? LeaseUse::unclear : LeaseUse::none});
}

}  // namespace locklab
