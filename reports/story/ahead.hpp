// Looks along a run for the event that ends what another began, or that began it.
#pragma once
#include <optional>
#include <vector>

#include "model/trace/event.hpp"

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

// The same for the last one before `from`.
template <class Kind, class Field>
std::optional<std::size_t> last_event(const std::vector<Event>& events, std::size_t from, Field Kind::* field,
                                      Field value) {
  for (std::size_t i = from; i-- > 0;) {
    const auto* candidate = std::get_if<Kind>(&events[i].what);
    if (candidate != nullptr && candidate->*field == value) return i;
  }
  return std::nullopt;
}

// The call that `thread` has under way at `from`; null if the events do not tell of it.
inline const Call* call_under_way(const std::vector<Event>& events, std::size_t from, ThreadId thread) {
  const auto sent = last_event(events, from, &event::Sent::thread, thread);
  return sent ? &std::get<event::Sent>(events[*sent].what).call : nullptr;
}

// The time until the next such event, or none if the run ends first.
template <class Kind, class Field>
std::optional<Millis> time_until(const std::vector<Event>& events, std::size_t from, Field Kind::* field,
                                 Field value) {
  const auto end = next_event(events, from, field, value);
  if (!end) return std::nullopt;
  return events[*end].at - events[from].at;
}

}  // namespace locklab
