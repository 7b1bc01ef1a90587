#include "model/lua/source/source_text.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace locklab {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

class LineSplitter {
 public:
  explicit LineSplitter(std::string_view source) : rest_(source) {}

  std::vector<LexedLine> run() {
    while (!rest_.empty()) {
      if (rest_.starts_with("--")) {
        rest_.remove_prefix(2);
        take(long_bracket().value_or(rest_.find_first_of("\r\n")), Part::comment);
      } else if (const auto size = rest_[0] == '\'' || rest_[0] == '"' ? quoted() : long_bracket()) {
        lines_.back().code += '\'';
        take(*size, Part::string);
      } else {
        take(rest_.starts_with("\r\n") || rest_.starts_with("\n\r") ? 2 : 1, Part::code);
      }
    }
    return std::move(lines_);
  }

 private:
  enum class Part : std::uint8_t { code, comment, string };

  // The size of the [==[ ]==] that opens here.
  [[nodiscard]] std::optional<std::size_t> long_bracket() const {
    const std::size_t second = rest_.starts_with('[') ? rest_.find_first_not_of('=', 1) : rest_.size();
    if (second >= rest_.size() || rest_[second] != '[') return std::nullopt;
    const std::string closing = ']' + std::string(second - 1, '=') + ']';
    return std::min(rest_.find(closing), rest_.size()) + closing.size();
  }

  [[nodiscard]] std::optional<std::size_t> quoted() const {
    std::size_t at = 1;
    while (at < rest_.size() && rest_[at] != rest_[0] && !is_line_end(rest_[at]))
      at += rest_.substr(at).starts_with("\\\r\n") ? 3 : (rest_[at] == '\\' ? 2 : 1);
    return at < rest_.size() && rest_[at] == rest_[0] ? at + 1 : at;
  }

  void take(std::size_t size, Part part) {
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (is_line_end(text[at])) {
        if (at + 1 < text.size() && is_line_end(text[at + 1]) && text[at + 1] != text[at]) ++at;
        lines_.emplace_back();
        continue;
      }
      lines_.back().code += part == Part::code ? text[at] : ' ';
      if (part == Part::string) lines_.back().strings += text[at];
    }
  }

  std::string_view rest_;
  std::vector<LexedLine> lines_{1};
};

}  // namespace

std::vector<LexedLine> lexed_lines(std::string_view source) { return LineSplitter(source).run(); }

std::vector<std::string_view> names_in(std::string_view code) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  std::vector<std::string_view> names;
  for (std::size_t start = code.find_first_of(kLetters); start != std::string_view::npos;) {
    const std::size_t end = code.find_first_not_of(kLetters, start);
    const std::string_view before = code.substr(0, start);
    const bool field = (before.ends_with('.') && !before.ends_with("..")) || before.ends_with(':');
    if (!field && (code[start] < '0' || code[start] > '9')) names.push_back(code.substr(start, end - start));
    start = code.find_first_of(kLetters, end);
  }
  return names;
}

}  // namespace locklab
