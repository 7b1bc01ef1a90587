// Whether a search put mutual exclusion to any test.
//
// The evidence is one exact run in which more requests want one lock than may hold it, at once or one after
// another. It is sought in seeded runs, so a design that contends only very rarely is `unknown` too.
#pragma once
#include "sim/run/result.hpp"

namespace locklab {

// With no such evidence, a `double-hold` that holds or was not found becomes `unknown`.
void reject_empty_proof(Result& result);

}  // namespace locklab
