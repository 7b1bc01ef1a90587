#include "reports/story/incidents.hpp"

#include <gtest/gtest.h>

#include "reports/story/story.hpp"

namespace locklab {
namespace {

template <std::size_t... kKind>
std::vector<Event> an_event_of_each_kind(std::index_sequence<kKind...> /*kinds*/) {
  return {Event{.what = Event::What(std::in_place_index<kKind>)}...};
}

TEST(Incidents, EveryStepHasALineAndEveryFaultAMark) {
  for (Event event : an_event_of_each_kind(std::make_index_sequence<std::variant_size_v<Event::What>>())) {
    if (!is_step(event)) continue;
    std::visit(
        [](auto& what) {
          if constexpr (requires { what.call; }) what.call.words = {"PING"};
        },
        event.what);
    const Trace run{.events = {event}};
    EXPECT_EQ(tell(run).size(), 1U) << event.kind().name;
    if (!fault_of(event)) continue;
    EXPECT_FALSE(incident_at({run, 0, RunView(run.scenario)}).value_or(Incident{}).mark.empty())
        << event.kind().name;
  }
}

}  // namespace
}  // namespace locklab
