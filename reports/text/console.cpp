#include "reports/text/console.hpp"

#include <algorithm>

#include "reports/words/characters.hpp"

namespace locklab {
namespace {

// No Chinese line begins with one of these.
bool closes(char32_t point) {
  return std::u32string_view(U"，。、：；）").find(point) != std::u32string_view::npos;
}

// The text up to the next place where a line may break, with the space that leads it.
std::string_view first_piece(std::string_view text) {
  bool in_code = false;
  char32_t before = 0;
  for (std::size_t end = 0; end < text.size();) {
    const auto [point, size] = first_character(text.substr(end));
    const bool beside_wide =
        (columns(point) == 2 || columns(before) == 2) && before != ' ' && before != U'（';
    if (end > 0 && !in_code && !closes(point) && (point == ' ' || beside_wide)) return text.substr(0, end);
    in_code = point == kCodeBegins || (in_code && point != kCodeEnds);
    before = point;
    end += size;
  }
  return text;
}

}  // namespace

std::string with_backticks(std::string_view text) {
  std::string marked;
  for (const char byte : text) marked += byte == kCodeBegins || byte == kCodeEnds ? '`' : byte;
  return marked;
}

void Console::write(std::string_view margin, const Phrase& phrase) {
  const int indent = columns(margin);
  std::string row(margin);
  for (std::string_view rest = phrase.in(language_); !rest.empty();) {
    std::string_view piece = first_piece(rest);
    rest.remove_prefix(piece.size());
    if (columns(row) > indent && columns(row) + columns(piece) > kWidth) {
      line(row);
      row.assign(indent, ' ');
      if (piece.starts_with(' ')) piece.remove_prefix(1);
    }
    row += with_backticks(piece);
  }
  line(row);
}

void Console::line(std::string_view text) { text_.append(text).append("\n"); }

std::string Console::padded(const Phrase& phrase, int width) const {
  const std::string& text = phrase.in(language_);
  return text + std::string(std::max(0, width - columns(text)), ' ');
}

}  // namespace locklab
