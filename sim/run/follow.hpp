// Keeps a run to a schedule that may not fit it: one that was cut down, or made for another design.
#pragma once
#include "sim/run/run.hpp"

namespace locklab {

// Whether a request has begun and not ended.
bool serves_request(const Run& run);

// Takes each choice that is open, as near its time as the world allows; choices whose time would run out
// first are taken on the way. Stops early once `goal` is violated. Gives the number of choices skipped.
int follow(Run& run, const Schedule& schedule, std::optional<Property> goal);

// The same for a schedule in which threads oversleep: they poll through that time instead.
void follow_polling(Run& run, const Schedule& schedule, std::optional<Property> goal);

// The same for a design that takes other steps than the schedule's: each thread of it goes as far as it can
// at the times when the schedule's thread moved.
int follow_loosely(Run& run, const Schedule& schedule, std::optional<Property> goal);

// Ends the faults that are in progress, and lets the requests that have begun run to their end.
void wind_down(Run& run);

}  // namespace locklab
