// One run that stands alone, and its file format (docs/trace-format.md).
//
// The design, the scenario and the choices decide the run. The events follow from them: they are written
// for readers and tools, and made again by running the choices when a file is opened. A probe's events are
// read from its file, since opening that must start no program.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/spec/design.hpp"
#include "model/spec/scenario.hpp"
#include "model/trace/event.hpp"
#include "model/world/choice.hpp"

namespace locklab {

// What the model and a real server each answered to one call.
struct ComparedReply {
  Reply modelled;
  Reply real;
};

inline constexpr int kTraceFormat = 2;

// The end of a run that goes on for ever. With no choices in it, nothing happens any more.
struct Loop {
  std::size_t first_choice = 0;  // this and all later ones repeat
  Millis period{};
  std::size_t first_event = 0;  // it is not saved
};

struct Trace {
  Design design;
  Scenario scenario;
  std::optional<Property> property;  // what the run violates
  Schedule choices;
  std::optional<Loop> loop;
  // A counterexample's events end with its Violated. Of a loop they show one turn.
  std::vector<Event> events;
  // By the place of their Answered event, if real servers replayed the run. They are not saved.
  std::map<std::size_t, ComparedReply> compared;
  // The first event that would not have happened, had the design got its lists in the real server's order.
  std::optional<std::size_t> needs_other_order;
  // Of a probe: the name and the version of its real server.
  std::pair<std::string, std::string> ran_on;
  int format = kTraceFormat;  // in format 1 a request may oversleep, and a loop is left to be found
};

// Those that strike in it.
Faults faults_in(const Trace& run);

// The same trace always gives the same bytes.
std::string trace_text(const Trace& trace);

// Loads the design from its source, and leaves `events` empty unless it is a probe. A damaged file is an
// InputError that names `file` and what is wrong.
Trace parse_trace(std::string_view text, std::string_view file);

}  // namespace locklab
