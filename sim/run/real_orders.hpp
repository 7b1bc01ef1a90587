// Whether a run that real servers replayed depends on an order that they did not give.
//
// A schedule chooses the order of a znode's children, and a real server has its own. So in a replay the two
// lists are compared as sets, and the design gets the schedule's. That confirms the run only if the design
// would have done the same with the server's.
#pragma once
#include "model/trace/trace.hpp"

namespace locklab {

// Takes the run's choices again, with the lists as `compared` has them. None if all goes as before.
std::optional<std::size_t> first_event_to_need_other_order(const Trace& run);

}  // namespace locklab
