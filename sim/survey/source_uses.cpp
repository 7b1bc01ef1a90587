#include "sim/survey/source_uses.hpp"

#include <algorithm>
#include <set>

#include "model/lua/source/compiled_design.hpp"
#include "sim/survey/code_words.hpp"

namespace locklab {
namespace {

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

}  // namespace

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
