#include "model/lua/source/syntax_hints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/lua/source/source_text.hpp"
#include "model/support/advice.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

struct Lookalike {
  std::string_view utf8;
  std::string_view gbk;
  std::string_view name;
};

constexpr auto kLookalikes = std::to_array<Lookalike>({
    {"，", "\xA3\xAC", "comma"},
    {"、", "\xA1\xA2", "comma"},
    {"‘", "\xA1\xAE", "quote"},
    {"’", "\xA1\xAF", "quote"},
    {"“", "\xA1\xB0", "quote"},
    {"”", "\xA1\xB1", "quote"},
    {"＇", "\xA3\xA7", "quote"},
    {"＂", "\xA3\xA2", "quote"},
    {"（", "\xA3\xA8", "bracket"},
    {"）", "\xA3\xA9", "bracket"},
    {"【", "\xA1\xBE", "bracket"},
    {"】", "\xA1\xBF", "bracket"},
    {"｛", "\xA3\xFB", "brace"},
    {"｝", "\xA3\xFD", "brace"},
    {"；", "\xA3\xBB", "semicolon"},
    {"：", "\xA3\xBA", "colon"},
    {"。", "\xA1\xA3", "full stop"},
    {"．", "\xA3\xAE", "full stop"},
    {"＝", "\xA3\xBD", "equals sign"},
    {"～", "\xA1\xAB", "tilde"},
    {"！", "\xA3\xA1", "exclamation mark"},
    {"—", "\xA1\xAA", "dash"},
    {"\u3000", "\xA1\xA1", "space"},
});

struct ForeignSyntax {
  std::string_view text;
  Advice cure;
};

// None of these is Lua anywhere.
constexpr auto kForeignSyntax = std::to_array<ForeignSyntax>({
    {"!=", advice::kNotEqual},
    {"<>", advice::kNotEqual},
    {"&&", advice::kLogic},
    {"||", advice::kLogic},
    {"!", advice::kLogic},
    {"/*", advice::kComment},
    {"+=", advice::kUpdate},
    {"-=", advice::kUpdate},
    {"++", advice::kUpdate},
});

std::string full_width(const Lookalike& mark) {
  return fmt::format("{} is a full-width {}: {}", mark.name == "space" ? "this" : mark.utf8, mark.name,
                     advice::kFullWidth.en);
}

std::string foreign_character(std::string_view rest) {
  for (const Lookalike& mark : kLookalikes) {
    if (rest.starts_with(mark.utf8) || rest.starts_with(mark.gbk)) return full_width(mark);
  }
  for (const std::string_view unseen : {"\u00A0", "\u200B", "\uFEFF"}) {
    if (rest.starts_with(unseen))
      return "this line has an invisible character, such as a non-breaking space from a web page: type it "
             "again";
  }
  return fmt::format("a character is not ASCII, near {}: {}", excerpt(rest), advice::kForeignLetter.en);
}

// Between two operands // divides, so before a number it is no comment.
bool opens_comment(std::string_view code, std::size_t at) {
  const bool first = code.find_first_not_of(" \t") == at;
  if (code[at] == '#') return first;
  if (!code.substr(at).starts_with("//")) return false;
  const std::string rest = folded(code.substr(at + 2));
  return first || rest.find_first_of("(0123456789") != 0;
}

std::optional<std::string> hint_for(const LexedLine& line) {
  const std::string_view code = line.code;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (static_cast<unsigned char>(code[at]) > 0x7F) return foreign_character(code.substr(at));
    if (opens_comment(code, at))
      return fmt::format("{} does not start a comment: {}", code[at] == '#' ? "#" : "//",
                         advice::kComment.en);
    for (const ForeignSyntax& foreign : kForeignSyntax) {
      if (code.substr(at).starts_with(foreign.text))
        return fmt::format("{} is not Lua: {}", foreign.text, foreign.cure.en);
    }
  }
  return std::nullopt;
}

// A string that was opened with ' and closed with ’ runs on, and what follows it is then out of step.
std::optional<std::string> unclosed_by_quote(const LexedLine& line) {
  const bool valid = as_utf8(line.strings) == line.strings;
  for (const Lookalike& mark : kLookalikes) {
    if (mark.name == "quote" && line.strings.find(valid ? mark.utf8 : mark.gbk) != std::string::npos)
      return full_width(mark);
  }
  return std::nullopt;
}

}  // namespace

std::optional<DesignMistake> syntax_hint(std::string_view source, int error_line) {
  const std::vector<LexedLine> lines = lexed_lines(source);
  const int last = std::min(error_line, static_cast<int>(lines.size()));
  if (last < 1) return std::nullopt;
  // Lua names the line of the first word that cannot go on, which may be the one after the mistake.
  int previous = last - 1;
  while (previous > 1 && folded(lines[previous - 1].code).empty()) --previous;
  for (const int number : {last, previous}) {
    if (number < 1) continue;
    if (const auto hint = hint_for(lines[number - 1])) return DesignMistake(*hint, number);
  }
  if (const auto hint = unclosed_by_quote(lines[last - 1])) return DesignMistake(*hint, last);
  return std::nullopt;
}

}  // namespace locklab
