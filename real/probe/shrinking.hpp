// Shrinks a probe's counterexample. Each attempt starts processes, so there are few, and none is made twice.
#pragma once
#include "real/probe/scheduler.hpp"

namespace locklab::probe {

// The run's choices, but each client that had to wait arrives just in time for the try that let it in.
Schedule without_waiting(const Trace& run, const Profile& profile);

// `first` is a shown run that violates its property. What is given has no client that oversleeps; it is none
// if `first` has one, and nothing like it violates the property without.
std::optional<Schedule> shrunk(const Trace& first, bool overslept, const Subject& subject,
                               real::ServerPool& pool);

}  // namespace locklab::probe
