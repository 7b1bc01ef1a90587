// A real server disagreed with the model: exit code 4.
#pragma once
#include <stdexcept>
#include <string>

#include "model/support/time.hpp"

namespace locklab {

struct Disagreement {
  int step = 0;  // from 1, as is_step counts; for a node's keys, the last step before they were compared
  Instant at{};
  std::string subject;  // the command with its client and node, or the key that differs
  std::string modelled;
  std::string real;
};

// what() tells all of it, on several lines.
struct Mismatch : std::runtime_error {
  explicit Mismatch(Disagreement found);
  Disagreement disagreement;
};

}  // namespace locklab
