// A folder of pages: index.html, and a page and a trace for each counterexample.
#pragma once
#include <filesystem>
#include <string>

#include "cli/parsing/command.hpp"
#include "files/files.hpp"
#include "model/support/language.hpp"
#include "reports/pages/ladder.hpp"
#include "sim/studies/matrix.hpp"
#include "sim/studies/mend.hpp"

namespace locklab::cli {

class Site {
 public:
  // Makes the folder, and proves that it can be written: construct it before long work.
  Site(const Arguments& arguments, const std::string& folder);

  // These write a page and a trace for each counterexample. The pages link to the ladder, so it comes first.
  void add(std::vector<Rung> ladder);
  void add(const Matrix& matrix) const;
  // Last, so that no index has a dead link.
  void finish(const std::string& index_page) const;

  // The terminal's last line, which says what to open.
  [[nodiscard]] std::string invitation() const;

 private:
  struct Entry {
    std::string name;
    const Trace* run;
    const Result* result;
  };

  void write(const std::vector<Entry>& entries) const;
  [[nodiscard]] OutputFile file(const std::string& name) const;

  Arguments arguments_;
  std::filesystem::path folder_;
  OutputFile index_;
  std::vector<Rung> ladder_;
  mutable Mender mender_;
};

}  // namespace locklab::cli
