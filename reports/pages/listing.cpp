#include "reports/pages/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/pages/lua_tokens.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/page_messages.hpp"

namespace locklab {
namespace {

class Highlighter {
 public:
  explicit Highlighter(const Design& design) {
    for (const std::string& line : printable_lines(design.source)) text_ += line + '\n';
    const LuaTokens tokens(text_);
    std::optional<LuaTokens::Place> table_end;
    for (LuaTokens::Place at = 0; at < tokens.size(); ++at) {
      add_gap_until(static_cast<std::size_t>(tokens[at].data() - text_.data()));
      const bool begins_line = lines_.back().markup.find_first_not_of(' ') == std::string::npos;
      if (!table_end && begins_line && tokens[at] == "design" && tokens[at + 1] == "=" &&
          tokens[at + 2] == "{") {
        table_end = tokens.partner(at + 2);
        table_.first = lines_.size() - 1;
      }
      // A line that the table shares with code stays in view.
      if (at - 1 == table_end && !begins_line) table_ = {0, 0};
      add(tokens[at], style_of(tokens, at));
      if (at == table_end) table_.second = lines_.size();
    }
    add_gap_until(text_.size());
    lines_.pop_back();
    table_.second = std::max(table_.first, table_.second);
  }

  [[nodiscard]] std::vector<ListedLine> table() const { return {line(table_.first), line(table_.second)}; }

  [[nodiscard]] std::vector<ListedLine> lock() const {
    std::vector<ListedLine> rest(lines_.begin(), line(table_.first));
    rest.insert(rest.end(), line(table_.second), lines_.end());
    rest.erase(rest.begin(), std::ranges::find_if_not(rest, &std::string::empty, &ListedLine::markup));
    return rest;
  }

 private:
  [[nodiscard]] std::vector<ListedLine>::const_iterator line(std::size_t place) const {
    return lines_.begin() + static_cast<std::ptrdiff_t>(place);
  }

  // A class of listing.css.
  static std::string_view style_of(const LuaTokens& tokens, LuaTokens::Place at) {
    if (tokens.is_keyword(at)) return "word";
    if (tokens.is_text(at)) return "text";
    if (tokens.is_number(at)) return "figure";
    return tokens[at - 1] == "function" && tokens.is_name(at) ? "defined" : "";
  }

  // Only white space and comments lie between tokens.
  void add_gap_until(std::size_t end) {
    const std::string_view gap = std::string_view(text_).substr(done_, end - done_);
    const std::size_t comment = std::min(gap.find('-'), gap.size());
    add(gap.substr(0, comment), "");
    add(gap.substr(comment), "comment");
  }

  void add(std::string_view text, std::string_view style) {
    done_ += text.size();
    for (;;) {
      const std::string_view part = text.substr(0, text.find('\n'));
      const bool is_plain = style.empty() || part.find_first_not_of(' ') == std::string_view::npos;
      lines_.back().markup +=
          is_plain ? verbatim(part) : fmt::format(R"(<span class="{}">{}</span>)", style, verbatim(part));
      if (part.size() == text.size()) return;
      lines_.push_back({lines_.back().number + 1});
      text.remove_prefix(part.size() + 1);
    }
  }

  std::string text_;
  std::size_t done_ = 0;
  std::vector<ListedLine> lines_{{1}};
  std::pair<std::size_t, std::size_t> table_;  // its first line, and the one after its last
};

}  // namespace

std::vector<ListedLine> lock_lines(const Design& design) { return Highlighter(design).lock(); }

std::string line_list(const std::vector<ListedLine>& lines, int blamed) {
  std::string items;
  for (const auto& [number, markup] : lines)
    items += fmt::format("<li value=\"{}\"{}>{}</li>\n", number, number == blamed ? R"( class="blamed")" : "",
                         markup);
  return fmt::format("<div class=\"listing\" tabindex=\"0\"><ol class=\"source\">\n{}</ol></div>\n", items);
}

std::string listing(const Design& design, int blamed) {
  const Highlighter highlighted(design);
  std::string markup = line_list(highlighted.lock(), blamed);
  if (const std::vector<ListedLine> table = highlighted.table(); !table.empty())
    markup +=
        fmt::format("<details><summary>{}</summary>{}</details>\n", html(msg::kTheTable()), line_list(table));
  return markup;
}

}  // namespace locklab
