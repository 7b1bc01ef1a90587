// The life of one client process: an event loop that runs the design's threads in real time.
#pragma once
#include "model/spec/design.hpp"
#include "real/system/descriptor.hpp"

namespace locklab::real::stress {

struct Sockets {
  int client = 0;  // the one after the scenario's clients runs setup()
  const Descriptor& from_sale;
  const Descriptor& to_sale;
};

// It runs until it is killed. An error becomes a message, after which it only waits.
[[noreturn]] void serve_requests(const Design& design, const Scenario& scenario, Millis retry,
                                 const Sockets& sockets);

}  // namespace locklab::real::stress
