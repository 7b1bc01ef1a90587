// An exercise: the checks by which a student's lock is marked (docs/grading.md).
#pragma once
#include <span>
#include <string>
#include <vector>

#include "model/spec/design.hpp"

namespace locklab {

struct LabCheck {
  std::string id;
  Bilingual name;
  Bilingual hint;  // for a student who loses it; it may be empty
  int points = 0;
  bool required = false;  // if it fails, no later check earns anything
  Scenario scenario;      // its properties are those to judge
  bool reaches = false;   // the harness's invariant must be violated: something good has to be possible
  std::string harness;
};

struct Lab {
  std::string name;
  Bilingual title;
  Bilingual handout;  // plain text, of a teacher's own lab
  std::vector<LabCheck> checks;
  std::string file;     // as the teacher typed it
  std::string starter;  // Lua, or the name of a .lua file beside the lab's

  [[nodiscard]] int points() const;
};

// Throws an InputError that names the file and what is wrong in it.
Lab parse_lab(std::string name, std::string_view text, std::string_view file);

struct BuiltInLab {
  std::string_view name;
  std::string_view checks;
  std::string_view starter;
};

// In the order of the course.
std::span<const BuiltInLab> built_in_labs();
// Throws an InputError that suggests the nearest name.
const BuiltInLab& find_lab(std::string_view name);

}  // namespace locklab
