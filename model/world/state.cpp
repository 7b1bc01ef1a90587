#include "model/world/state.hpp"

namespace locklab {

bool State::is_alive(RequestId request) const {
  const Part part = part_of(request.client);
  if (access_.is_loaded(part) || request.serial >= kSerialTraits)
    return process(request.client).acts_for(request.serial);
  return access_.any_missing_has(serves(request.serial), set_of(part));
}

std::span<const Hold> State::holds_of(ClientId client) const {
  access_.need_those_that_have(names(client), set_of(Part::monitors));
  return access_.is_loaded(Part::monitors) ? monitors_.double_hold.holds_of(client) : std::span<const Hold>();
}

}  // namespace locklab
