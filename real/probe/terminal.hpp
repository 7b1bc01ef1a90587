// A terminal for a program's output. On a pipe, most programs would hold their lines back until they end.
#pragma once
#include <string>
#include <vector>

#include <sys/types.h>
#include "real/system/descriptor.hpp"

namespace locklab::probe {

struct PrintedLine {
  std::string text;
  pid_t thread = 0;  // that printed it, if that is known
  bool by_event_loop = false;
};

class Terminal {
 public:
  Terminal();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const real::Descriptor& source() const { return ours_; }

  // Adds the lines that are complete, or with `last` all, and gives whether any byte came. A long line is
  // cut.
  bool read(std::vector<PrintedLine>& lines, bool last);

 private:
  void take(char byte, std::vector<PrintedLine>& lines);
  void take_in_tag(char byte);

  real::Descriptor ours_;
  real::Descriptor theirs_;  // open, so that the terminal does not hang up
  std::string path_;
  PrintedLine tag_;  // the last that was read, with no text
  bool is_in_tag_ = false;
  std::vector<PrintedLine> begun_;  // at most one of each thread, and last the one that grew last
};

}  // namespace locklab::probe
