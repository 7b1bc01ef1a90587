// A terminal for a program's output. On a pipe, most programs would hold their lines back until they end.
#pragma once
#include <string>
#include <vector>

#include "real/system/descriptor.hpp"

namespace locklab::probe {

class Terminal {
 public:
  Terminal();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const real::Descriptor& source() const { return ours_; }

  // Adds the lines that are complete, or with `last` all, and gives whether any byte came. A long line is
  // cut.
  bool read(std::vector<std::string>& lines, bool last);

 private:
  real::Descriptor ours_;
  real::Descriptor theirs_;  // open, so that the terminal does not hang up
  std::string path_;
  std::string line_;
};

}  // namespace locklab::probe
