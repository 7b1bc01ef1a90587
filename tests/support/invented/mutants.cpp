#include "tests/support/invented/mutants.hpp"

#include <algorithm>
#include <array>

#include "model/spec/catalogue.hpp"
#include "model/support/text.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

using Lines = std::vector<std::string>;

struct Rewrite {
  std::string_view from;
  std::string_view to;
};

// Waits that would outlast a lease of a few ms many times over.
constexpr auto kShorterWaits = std::to_array<Rewrite>({{", 1000)", ", 2)"}, {"sleep(20)", "sleep(1)"}});

constexpr auto kComparisons = std::to_array<Rewrite>({
    {" == ", " ~= "},
    {" ~= ", " == "},
    {" < ", " <= "},
    {" < ", " > "},
    {" > ", " >= "},
    {" > ", " < "},
    {" >= ", " > "},
    {" >= ", " < "},
    {" <= ", " < "},
    {" <= ", " > "},
    {" not ", " "},
    {" and ", " or "},
    {" or ", " and "},
});

constexpr auto kConstants = std::to_array<Rewrite>({
    {" 0", " 1"},
    {" 1", " 0"},
    {" 1", " 2"},
    {" 2", " 1"},
    {" 3", " 1"},
    {"-1", "-2"},
    {"[1]", "[2]"},
    {"true", "false"},
    {"false", "true"},
    {"'NX'", "'XX'"},
    {", 'NX'", ""},
    {"uuid()", "'me'"},
    {".call(", ".try("},
    {".try(", ".call("},
    {"lock.ttl", "(lock.ttl - 2)"},
    {"lock.ttl", "(lock.ttl + 1)"},
});

bool rewrite(std::string& line, Rewrite change, std::size_t from = 0) {
  const std::size_t at = line.find(change.from, from);
  if (at != std::string::npos) line.replace(at, change.from.size(), change.to);
  return at != std::string::npos;
}

// Without comments, blank lines and the `design` table.
Lines code_of(std::string_view source) {
  Lines lines;
  bool in_table = false;
  for (const std::string_view text : split(source, '\n')) {
    std::string line(text.substr(0, text.find("--")));
    in_table = in_table || line.starts_with("design = {");
    for (const Rewrite& shorter : kShorterWaits) rewrite(line, shorter);
    if (!in_table && line.find_first_not_of(' ') != std::string::npos) lines.push_back(line);
    in_table = in_table && !line.starts_with('}');
  }
  return lines;
}

// Gives whether anything changed. Lines that begin or end a function are left in their places.
bool mutate(Lines& lines, Dice& dice) {
  const std::size_t at = dice.below(lines.size() - 1);
  std::string& line = lines[at];
  if (!line.starts_with(' ')) return false;
  const std::size_t kind = dice.below(24);  // most rewrites fit no given line, so they are tried more often
  if (kind == 0) {
    line.clear();
    return true;
  }
  if (kind == 1 && lines[at + 1].starts_with(' ')) {
    line.swap(lines[at + 1]);
    return true;
  }
  const Rewrite change = kind % 2 == 0 ? dice.among(kComparisons) : dice.among(kConstants);
  return rewrite(line, change, dice.one_in(2) ? 0 : line.size() / 2);
}

bool loads(const std::string& source) {
  try {
    design_of(source);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Invention mutant(Dice& dice) {
  const BuiltIn original = dice.among(catalogue());
  Invention made;
  const Settings defaults = built_in(original.name).defaults;
  for (const char* count : {"threads", "nodes", "replicas", "users", "products", "holders", "stock"}) {
    if (const auto set = defaults.find(count); set != defaults.end()) made.flags.insert(*set);
  }
  if (made.flags.contains("nodes")) made.flags.insert({{"attempts", "1"}, {"latency", "0ms"}});
  const Lines code = code_of(original.source);
  do {
    Lines lines = code;
    const auto has_body = [&] {
      return std::ranges::any_of(lines, [](const auto& it) { return it.starts_with(' '); });
    };
    for (int left = dice.any({1, 1, 2}); left > 0 && has_body();) left -= mutate(lines, dice) ? 1 : 0;
    made.source = "-- A mutant of " + std::string(original.name) + "\n";
    for (const std::string& line : lines) made.source += line + '\n';
  } while (!loads(made.source));
  return made;
}

}  // namespace locklab::testing
