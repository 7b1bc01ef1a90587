// All that reports say of a fault, or of what a server or its client library does by itself. A server words
// its own.
#pragma once
#include <variant>

#include "model/trace/trace.hpp"
#include "reports/story/run_view.hpp"
#include "reports/words/display_names.hpp"

namespace locklab {

struct Incident {
  struct Replica {
    NodeId node{};
    int number = 0;
  };
  using Where = std::variant<ThreadId, NodeId, Replica>;

  Where where;    // the lane of its mark
  Phrase line;    // in the story, in the present tense
  Phrase cause;   // in the past tense; empty if a cause leaves it out
  Phrase mark;    // on the timeline, unless it is empty
  Phrase detail;  // under the mark
  bool is_fault = true;
  int design_line = 0;
};

// One event of a run.
struct Scene {
  const Trace& run;
  std::size_t at;
  const RunView& view;  // of just before it, or just after
  DisplayNames display{run.scenario};

  [[nodiscard]] const Event& event() const { return run.events[at]; }
};

std::optional<Incident> incident_at(const Scene& scene);

// Of a client's clock or a server's.
Incident clock_jump(Incident::Where where, const Phrase& whose, Millis amount);
Incident clock_drift(Incident::Where where, const Phrase& whose, Drift rate);

}  // namespace locklab
