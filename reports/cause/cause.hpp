// Why a run went wrong (docs/reports.md). It comes from the run, and from nothing that is known of the
// design.
#pragma once
#include "reports/cause/factor.hpp"

namespace locklab {

// All of it is empty if the run violates nothing.
struct Cause {
  Factors factors;  // in their order; the last is the violation
  Phrase sentence;
  int line = 0;                    // of the design, where it went wrong; 0 if none is to blame
  Faults faults;                   // those that it needed
  std::set<std::string> harmless;  // keys that somebody lost to no effect
};

// Whether it says how long a pause lasted.
enum class Lengths : std::uint8_t { told, untold };

Cause cause_of(const Trace& run, Lengths lengths = Lengths::told);

// "It went wrong at line 17: ...". Empty if no line is to blame.
Phrase blame(const Cause& cause, const Design& design);

// Whether the design's lesson is about this failure.
bool fits_lesson(const Cause& cause, const Trace& run);

}  // namespace locklab
