// Lua source as a reader sees it, also where it does not compile.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace locklab {

struct LexedLine {
  std::string code;     // with spaces in place of comments and of what strings hold
  std::string strings;  // what they hold
};

// Lines end as Lua's do, so the first is line 1 of its messages.
std::vector<LexedLine> lexed_lines(std::string_view source);

// The keywords and names in a line's code, less those of fields.
std::vector<std::string_view> names_in(std::string_view code);

}  // namespace locklab
