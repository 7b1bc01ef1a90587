// What a report needs to know of the command that asked for it.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "model/support/language.hpp"

namespace locklab {

struct ReportOptions {
  Language language = Language::en;
  std::string trace_file;             // where the run was saved or read from, as typed; empty if nowhere
  bool changed_design = false;        // the run in `trace_file` was replayed against another design
  std::optional<std::uint64_t> runs;  // --runs, if the user gave it
  std::map<std::string, std::string> check_flags;  // those that an exhaustive search needs to go the same way
};

}  // namespace locklab
