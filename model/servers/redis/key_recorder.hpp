// Finds the changes and the expiries of the nodes' keys in a run at known times, by comparison with what it
// has told.
#pragma once
#include "model/servers/redis/keyspace.hpp"
#include "model/trace/event.hpp"

namespace locklab {

class KeyRecorder {
 public:
  explicit KeyRecorder(int nodes) : live_keys_(nodes) {}

  // Of the keys that are gone by `until`, in order.
  std::vector<Event> take_expiries(Instant now, Instant until);
  // Keys that the jump kills are then among the expiries. The others are found changed.
  void jump_clock(NodeId node, Millis amount, Instant now);
  void tell_changes(NodeId node, const Keyspace& keys, Instant now, EventSink& events);

 private:
  std::vector<std::vector<Entry>> live_keys_;  // by node
};

}  // namespace locklab
