// The marks of one or more submissions, for each kind of reader.
#pragma once
#include <span>

#include "reports/grading/sheet.hpp"

namespace locklab {

struct Gradebook {
  const Lab& lab;
  std::span<const Sheet> sheets;
  Language language{};
};

// One submission in full, or a line for each of several.
std::string grades_text(const Gradebook& book);
std::string grades_json(const Gradebook& book);
// Gradescope's results.json, of the first submission.
std::string grades_for_gradescope(const Gradebook& book);
std::string grades_junit(const Gradebook& book);
std::string grades_csv(const Gradebook& book);
std::string grades_page(const Gradebook& book);

}  // namespace locklab
