// Drives a Session through a schedule, and then sees whether the lock can be had again.
#pragma once
#include "real/probe/session.hpp"

namespace locklab::probe {

struct Subject {
  Design design;
  Scenario scenario;
  Profile profile;
};

struct ProbeRun {
  Trace trace;  // the choices that were taken, at the times when they were
  Properties violated;
  bool cut = false;
};

// It stops once all of `goals` are violated. Only if `stuck` is among them is a newcomer tried.
ProbeRun run_schedule(const Subject& subject, const Schedule& schedule, Properties goals,
                      real::ServerPool& pool);

}  // namespace locklab::probe
