// Turns a run at known times into events for an Observer.
//
// It remembers the servers as it last told of them, so that their changes are found by comparison and no rule
// need report them.
#pragma once
#include "model/servers/redis/key_recorder.hpp"
#include "model/servers/servers.hpp"

namespace locklab {

class EventRecorder final : public EventSink {
 public:
  EventRecorder(const Scenario& scenario, Observer& observer)
      : observer_(observer), told_(Servers(scenario).singles()) {}

  // Tells of the keys that expire on the way.
  void move_to(Instant at);

  void tell(Event::What what) override { observer_.see({now_, std::move(what)}); }
  // Gives the reply that the client is to get.
  Reply tell_answer(event::Answered answered);
  void tell_violation(const event::Violated& violation);
  void tell_clock_jump(NodeId node, Millis amount);
  void tell_changes(const Servers& servers);
  void tell_changes(NodeId node, const Keyspace& keys) { keys_.tell_changes(node, keys, now_, *this); }

 private:
  Observer& observer_;
  Instant now_{};
  KeyRecorder keys_;
  Servers::Singles told_;
  Properties violated_;
};

}  // namespace locklab
