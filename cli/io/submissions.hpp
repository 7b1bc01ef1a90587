// The files that students have handed in.
#pragma once
#include <string>
#include <vector>

namespace locklab::cli {

// Each path is a file, or a folder that is searched for them.
std::vector<std::string> submissions_in(const std::vector<std::string>& paths);

// Throws an InputError that is the student's to mend.
std::string read_submission(const std::string& file);

}  // namespace locklab::cli
