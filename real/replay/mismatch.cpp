#include "real/replay/mismatch.hpp"

#include <fmt/core.h>

#include <utility>

namespace locklab {

Mismatch::Mismatch(Disagreement found)
    : std::runtime_error(fmt::format("the real server disagrees with the model at step {} ({} into the run)\n"
                                     "  {}\n"
                                     "  model:  {}\n"
                                     "  server: {}",
                                     found.step, duration_text(found.at.time_since_epoch()), found.subject,
                                     found.modelled, found.real)),
      disagreement(std::move(found)) {}

}  // namespace locklab
