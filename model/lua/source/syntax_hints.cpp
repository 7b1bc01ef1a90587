#include "model/lua/source/syntax_hints.hpp"

#include <algorithm>
#include <array>

#include "model/lua/source/source_text.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kInvisible{
    "this line has an invisible character, such as a non-breaking space from a web page: type it again",
    "这一行有看不见的字符，例如从网页复制来的不换行空格：请重新输入"};
constexpr DiagnosticId<> kNotEqual{"Lua writes \"not equal\" as ~=", "Lua 的“不等于”写作 ~=，而不是 !=。"};
constexpr DiagnosticId<> kLogic{"Lua writes these as the words and, or and not",
                                "Lua 的逻辑运算写作 and、or、not，而不是 &&、||、!。"};
constexpr DiagnosticId<> kUpdate{"write it out, as in n = n + 1", "Lua 没有 += 和 ++，请写成 n = n + 1。"};
constexpr DiagnosticId<2> kFullWidth{
    "{0} is a full-width {1}: switch the input method to English, and type it again",
    "代码里用了全角（中文）标点或空格：“{0}”，即 {1}。请把输入法切换到英文，重新输入。"};
constexpr DiagnosticId<1> kForeignLetter{
    "a character is not ASCII, near {0}: only a comment or a string may hold that. A comment starts with --",
    "在 {0} 附近：中文等非 ASCII 字符只能出现在注释或字符串里。注释以 -- 开头。"};
constexpr DiagnosticId<2> kNoComment{"{0} does not start a comment: {1}", "{0} 不是注释的开头：{1}"};
constexpr DiagnosticId<2> kNotLua{"{0} is not Lua: {1}", "{0} 不是 Lua 的写法：{1}"};

}  // namespace locklab::err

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
  const DiagnosticId<>& cure;
};

// None of these is Lua anywhere.
constexpr auto kForeignSyntax = std::to_array<ForeignSyntax>({
    {"!=", err::kNotEqual},
    {"<>", err::kNotEqual},
    {"&&", err::kLogic},
    {"||", err::kLogic},
    {"!", err::kLogic},
    {"/*", err::kLuaComment},
    {"+=", err::kUpdate},
    {"-=", err::kUpdate},
    {"++", err::kUpdate},
});

Diagnostic full_width(const Lookalike& mark) {
  return err::kFullWidth(mark.name == "space" ? "this" : mark.utf8, mark.name);
}

Diagnostic foreign_character(std::string_view rest) {
  for (const Lookalike& mark : kLookalikes) {
    if (rest.starts_with(mark.utf8) || rest.starts_with(mark.gbk)) return full_width(mark);
  }
  for (const std::string_view unseen : {"\u00A0", "\u200B", "\uFEFF"}) {
    if (rest.starts_with(unseen)) return err::kInvisible();
  }
  return err::kForeignLetter(excerpt(rest));
}

// Between two operands // divides, so before a number it is no comment.
bool opens_comment(std::string_view code, std::size_t at) {
  const bool first = code.find_first_not_of(" \t") == at;
  if (code[at] == '#') return first;
  if (!code.substr(at).starts_with("//")) return false;
  const std::string rest = folded(code.substr(at + 2));
  return first || rest.find_first_of("(0123456789") != 0;
}

std::optional<Diagnostic> hint_for(const LexedLine& line) {
  const std::string_view code = line.code;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (static_cast<unsigned char>(code[at]) > 0x7F) return foreign_character(code.substr(at));
    if (opens_comment(code, at)) return err::kNoComment(code[at] == '#' ? "#" : "//", err::kLuaComment());
    for (const ForeignSyntax& foreign : kForeignSyntax) {
      if (code.substr(at).starts_with(foreign.text)) return err::kNotLua(foreign.text, foreign.cure());
    }
  }
  return std::nullopt;
}

// A string that was opened with ' and closed with ’ runs on, and what follows it is then out of step.
std::optional<Diagnostic> unclosed_by_quote(const LexedLine& line) {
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
