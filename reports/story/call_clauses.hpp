// What the story says of a call, in the words that suit its server.
#pragma once
#include "model/trace/event.hpp"
#include "reports/words/display_names.hpp"

namespace locklab {

Phrase blocked_clause(const event::Blocked& blocked, const DisplayNames& display);

// `delayed`: a fault held the request up, and its sender still waits.
Phrase answered_clause(const event::Answered& answered, const DisplayNames& display, bool delayed);

}  // namespace locklab
