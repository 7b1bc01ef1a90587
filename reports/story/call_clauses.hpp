// What the story says of a call, in the words that suit its server.
#pragma once
#include "model/trace/event.hpp"
#include "reports/words/cast.hpp"

namespace locklab {

Phrase blocked_clause(const event::Blocked& blocked, const Cast& cast);

// `delayed`: a fault held the request up, and its sender still waits.
Phrase answered_clause(const event::Answered& answered, const Cast& cast, bool delayed);

}  // namespace locklab
