// Drives a Session through a schedule, and then sees whether the lock can be had again.
#pragma once
#include "real/probe/session.hpp"

namespace locklab::probe {

struct RunTerms {
  Properties goals;  // it stops once all are violated. Only if `stuck` is among them is a newcomer tried.
  bool may_oversleep = false;
  int most_steps = std::numeric_limits<int>::max();  // before a newcomer
};

struct ProbeRun {
  Trace trace;  // the choices that were taken, at the times when they were
  Properties violated;
  bool cut = false;
  bool waited_outside = false;  // and was cut for that
  bool overslept = false;
  bool needs_names = false;
  ClientErrors error;
  std::optional<std::size_t>
      shown_try;  // of stuck: the event at which the newcomer arrives who stands for all
};

ProbeRun run_schedule(const Subject& subject, const Schedule& schedule, const RunTerms& terms,
                      real::ServerPool& pool);

// The run as it is shown: up to the violation, if one is named.
Trace shown_trace(const ProbeRun& run, std::optional<Property> property, const Subject& subject,
                  const real::ServerPool& pool);

}  // namespace locklab::probe
