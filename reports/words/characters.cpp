#include "reports/words/characters.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <bit>
#include <cstdint>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

bool within(char32_t point, char32_t first, char32_t last) { return point >= first && point <= last; }

bool is_control(char32_t point) { return point < 0x20 || within(point, 0x7F, 0x9F); }

bool moves_text(char32_t point) { return within(point, 0x2028, 0x202E) || within(point, 0x2066, 0x2069); }

std::string spelling(char32_t point) {
  if (point == '\n') return "\\n";
  if (point == '\r') return "\\r";
  if (point == '\t') return "\\t";
  const auto number = static_cast<std::uint32_t>(point);
  return point < 0x80 ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
}

}  // namespace

std::string printable(std::string_view bytes) {
  const std::string valid = as_utf8(bytes);
  std::string text;
  for (std::string_view rest = valid; !rest.empty();) {
    const auto [point, size] = first_character(rest);
    text += is_control(point) || moves_text(point) ? spelling(point) : rest.substr(0, size);
    rest.remove_prefix(size);
  }
  return text;
}

std::vector<std::string_view> lines_of(std::string_view file) {
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  std::vector<std::string_view> lines;
  do {
    lines.push_back(file.substr(0, file.find_first_of("\r\n")));
    file.remove_prefix(lines.back().size());
    file.remove_prefix(file.starts_with("\r\n") || file.starts_with("\n\r") ? 2 : file.empty() ? 0 : 1);
  } while (!file.empty());
  return lines;
}

std::vector<std::string> printable_lines(std::string_view file) {
  std::vector<std::string> lines;
  for (const std::string_view bytes : lines_of(file)) {
    std::string line;
    for (const char byte : bytes) line += byte == '\t' ? "  " : std::string(1, byte);
    lines.push_back(printable(line));
  }
  return lines;
}

std::string one_line(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    if (byte != ' ' && byte != '\t' && byte != '\r' && byte != '\n') {
      text += byte;
    } else if (!text.empty() && text.back() != ' ') {
      text += ' ';
    }
  }
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

Character first_character(std::string_view text) {
  utf8proc_int32_t point = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
  ensure(size > 0, "only valid UTF-8 is measured");
  return {static_cast<char32_t>(point), static_cast<std::size_t>(size)};
}

Character last_character(std::string_view text) {
  std::size_t start = text.size() - 1;
  while (std::countl_one(static_cast<unsigned char>(text[start])) == 1) --start;
  return first_character(text.substr(start));
}

// The only control characters left are the marks round code, which a terminal shows as backquotes.
int columns(char32_t point) {
  return is_control(point) ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(point));
}

int columns(std::string_view text) {
  int total = 0;
  while (!text.empty()) {
    const auto [point, size] = first_character(text);
    total += columns(point);
    text.remove_prefix(size);
  }
  return total;
}

std::string shortened(std::string_view text, int room) {
  if (columns(text) <= room) return std::string(text);
  std::size_t end = 0;
  for (int used = 1;;) {
    const auto [point, size] = first_character(text.substr(end));
    used += columns(point);
    if (used > room) return std::string(text.substr(0, end)) + "…";
    end += size;
  }
}

}  // namespace locklab
