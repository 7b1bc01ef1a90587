// Finds the changes and the expiries of the nodes' keys in a run at known times, by comparison with what it
// has told.
#pragma once
#include <map>
#include "model/servers/redis/keyspace.hpp"
#include "model/trace/event.hpp"

namespace locklab {

class KeyRecorder {
 public:
  // Of the keys that are gone by `until`, in order.
  std::vector<Event> take_expiries(Instant now, Instant until);
  // Keys that the jump kills are then among the expiries. The others are found changed.
  void jump_clock(NodeId node, Millis amount, Instant now);
  void tell_changes(NodeId node, const Keyspace& keys, Instant now, EventSink& events);

 private:
  std::map<NodeId, std::vector<Entry>> live_keys_;
};

}  // namespace locklab
