// Where in a design a run went wrong.
#pragma once
#include "model/trace/trace.hpp"

namespace locklab {

// The line of the call that did the harm, or that wrote the key which was lost or left in the way. Failing
// that, the last that ran; 0 if none did.
int line_to_blame(const Trace& run);

}  // namespace locklab
