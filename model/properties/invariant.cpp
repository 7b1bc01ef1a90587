#include "model/properties/invariant.hpp"

namespace locklab {

std::optional<std::string> Invariant::see(observed::Picture picture, Programs& programs,
                                          ProgramState& process, Answerer& answerer) {
  std::vector<Reply> inside;
  for (const Hold& hold : picture.holds)
    inside.push_back(
        Reply::array({Reply::text(hold.key), Reply::integer(hold.shared ? 1 : 0), Reply::texts(hold.shown)}));
  const Reply whole = Reply::array(
      {std::move(picture.shop), Reply::array(std::move(inside)), Reply::array(std::move(picture.nodes))});
  for (const Action& action : programs.resume(process, 0, whole, answerer)) {
    if (action.kind == Action::Kind::breach) return action.text;
  }
  return std::nullopt;
}

}  // namespace locklab
