// Whose each file is, among those that students have handed in (docs/grading.md).
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/support/diagnostic.hpp"
#include "reports/grading/sheet.hpp"

namespace locklab {

struct Submission {
  Student student;
  std::string source;
  std::optional<Diagnostic> problem;  // why nothing can be graded
};

struct Class {
  std::vector<Submission> submissions;  // one for each student
  std::vector<std::string> files;       // on the disk, that they were read from
};

// Each path is a file, a folder or a zip. With `one_each`, all that a path holds is one student's. Of a
// student's several files, one that is named for the `lab` is preferred. The folder `output` is passed over.
Class class_at(const std::vector<std::string>& paths, const std::string& lab, const std::string& output,
               bool one_each);

}  // namespace locklab
