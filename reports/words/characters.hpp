// Users' bytes as characters that are harmless to show, and how much room they take.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace locklab {

struct Character {
  char32_t point = 0;
  std::size_t bytes = 0;
};

// Valid UTF-8 on one line. Control characters, and those that reorder text, are spelt out: \n, \x1b, \u202e.
std::string printable(std::string_view bytes);

// The lines of a design as Lua numbers them: LF, CR or a pair of the two ends one.
std::vector<std::string_view> lines_of(std::string_view file);

// The same, each printable, with a tab as two spaces.
std::vector<std::string> printable_lines(std::string_view file);

// Each run of white space as one space, and none at the ends.
std::string one_line(std::string_view bytes);

// The rest take valid UTF-8, and the first two need some.
Character first_character(std::string_view text);
Character last_character(std::string_view text);

// Columns in a terminal: two for a Chinese character, and none for a combining mark.
int columns(char32_t point);
int columns(std::string_view text);

// At most `room` columns, ending with an ellipsis if something was cut.
std::string shortened(std::string_view text, int room);

}  // namespace locklab
