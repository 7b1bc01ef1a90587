#include "model/properties/invariant.hpp"

namespace locklab {

std::optional<std::string> Invariant::see(const Reply& picture, Programs& programs, ProgramState& process,
                                          Answerer& answerer) {
  for (const Action& action : programs.resume(process, 0, picture, answerer)) {
    if (action.kind == Action::Kind::breach) return action.text;
  }
  return std::nullopt;
}

}  // namespace locklab
