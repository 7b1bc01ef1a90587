// A design's source on a page: the lock first, in colour, and its `design` table folded away.
#pragma once
#include <string>
#include <vector>

#include "model/spec/design.hpp"

namespace locklab {

struct ListedLine {
  int number = 0;
  std::string markup;
};

// All but the `design` table and the blank lines before the rest.
std::vector<ListedLine> lock_lines(const Design& design);

// A numbered list, in which `blamed` is marked.
std::string line_list(const std::vector<ListedLine>& lines, int blamed = 0);

// The lock's lines, and then the table.
std::string listing(const Design& design, int blamed = 0);

}  // namespace locklab
