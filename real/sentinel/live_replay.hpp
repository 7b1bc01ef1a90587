// A saved run in real time, whose failover is left to a real Sentinel (docs/sentinel-and-scripts.md).
//
// The run's time is the time that has really passed, and the servers' clocks are set to it at each step. So
// the failover uses up leases, sleeps and work, and each reply can still be compared with the model's.
#pragma once
#include <memory>

#include "sim/run/replay.hpp"

namespace locklab::real {

class ServerPool;

// The result has the scaled scenario, and may violate less than `saved` does. A trace that cannot run so is
// an InputError, before any server starts.
Replay replay_live(const Trace& saved, const std::shared_ptr<ServerPool>& pool);

}  // namespace locklab::real
