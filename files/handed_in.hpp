// All that a teacher gives to be graded, as one list of files: folders are walked, and zips are read in
// memory.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/support/diagnostic.hpp"

namespace locklab {

struct HandedIn {
  std::vector<std::string> parts;  // of its path below the one that was given, in UTF-8. A zip is a folder.
  std::string on_disk;             // the file that it is, or is in
  bool is_folder = false;
  std::string text;                   // if its name says that it may be Lua
  std::optional<Diagnostic> problem;  // why that, or a zip, could not be read
};

bool is_named_lua(std::string_view name);

// What an operating system packs beside a user's files is left out, and so is the folder `output`. An archive
// that was named itself, and is damaged or past a limit, is an InputError; one inside it only has a
// `problem`.
std::vector<HandedIn> handed_in_at(const std::string& path, const std::string& output);

}  // namespace locklab
