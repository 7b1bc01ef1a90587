// A lock design: one Lua file, and what its `design` table says of it.
#pragma once
#include <string>

#include "model/error.hpp"
#include "model/scenario.hpp"

namespace locklab {

// `zh` repeats `en` where the design gave one string.
struct Bilingual {
  std::string en;
  std::string zh;
  bool operator==(const Bilingual&) const = default;
};

struct Design {
  std::string name;  // a label for people; no rule depends on it
  std::string file;  // as the user typed it, for messages and commands; the name, for a built-in one
  std::string source;
  Bilingual title;
  Bilingual lesson;
  Settings defaults;
  bool operator==(const Design&) const = default;
};

// Runs the file's top level and reads its `design` table. A mistake is an InputError with file and line.
Design load_design(std::string name, std::string file, std::string source);

// "FILE:LINE: cause".
std::string describe(const DesignMistake& mistake, const Design& design);

}  // namespace locklab
