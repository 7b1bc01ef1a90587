// Feeds a reader damaged copies of good inputs. It may accept one or throw an InputError, and nothing else.
//
// The damage is seeded. LOCKLAB_FUZZ=N makes N times as many inputs, and LOCKLAB_FUZZ_SEED=S other ones.
#pragma once
#include <functional>
#include <string>
#include <vector>

namespace locklab::testing {

using Samples = std::vector<std::string>;

// Most copies of a sample that is JSON are still JSON. After an abort or a hang, standard error has the
// input. It also fails unless some inputs are accepted and some refused.
void fuzz(const Samples& samples, int count, const std::function<void(const std::string&)>& read);

// Saved counterexamples that between them have most kinds of move.
Samples sample_traces();

}  // namespace locklab::testing
