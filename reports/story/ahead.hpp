// Looks ahead in a run for the event that ends what another began.
#pragma once
#include <optional>
#include <vector>

#include "model/event.hpp"

namespace locklab {

// The index of the first `Kind` after `from` whose `field` is `value`.
template <class Kind, class Field>
std::optional<std::size_t> next_event(const std::vector<Event>& events, std::size_t from, Field Kind::* field,
                                      Field value) {
  for (std::size_t i = from + 1; i < events.size(); ++i) {
    const auto* candidate = std::get_if<Kind>(&events[i].what);
    if (candidate != nullptr && candidate->*field == value) return i;
  }
  return std::nullopt;
}

// The time until that event, or none if the run ends first.
template <class Kind, class Field>
std::optional<Millis> time_until(const std::vector<Event>& events, std::size_t from, Field Kind::* field,
                                 Field value) {
  const auto end = next_event(events, from, field, value);
  if (!end) return std::nullopt;
  return events[*end].at - events[from].at;
}

}  // namespace locklab
